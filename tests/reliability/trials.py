"""What is done to the real process. The tests run each trial briefly, and the benchmark in full."""

import random
import resource
import sqlite3
import threading
import time
from collections import Counter
from contextlib import closing, contextmanager, nullcontext

import httpx
from nightlight.core.store.engine import LOCK_WAIT_SECONDS

from tests.bot_api import Fault, wait_for
from tests.scenarios.world import RISK, URGENT

FAULTS = {
    "429": Fault(429),
    "5xx": Fault(502),
    "5xx after taking effect": Fault(500, done=True),
    "slow": Fault(504, hang=1),
    # Longer than the bot waits for an answer.
    "hang": Fault(504, hang=25, done=True),
}


def health(bot):
    return httpx.get(f"http://127.0.0.1:{bot.settings['health_port']}/healthz", timeout=30, trust_env=False)


def burst(town, disclosures=5):
    with town.server.lock:
        for _ in range(disclosures):
            town.chatter(town.chance.randrange(120))
            town.disclose()


@contextmanager
def locked_database(bot):
    with closing(sqlite3.connect(bot.data / "nightlight.db", timeout=30)) as other:
        other.execute("BEGIN IMMEDIATE")
        yield


@contextmanager
def full_disk(bot):
    """The kernel refuses every write of that process to any file."""
    before = resource.prlimit(bot.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(bot.process.pid, resource.RLIMIT_FSIZE, (0, before[1]))
    yield
    resource.prlimit(bot.process.pid, resource.RLIMIT_FSIZE, before)


def kill_often(town, kills, weights=(4, 4, 4, 2, 1)):
    """Kill the bot in mid-stream again and again, with faults mixed in. Returns what it suffered."""
    server, chance, suffered, spoiling = (
        town.server,
        town.chance,
        Counter(),
        random.Random(town.chance.random()),
    )

    def chaos(method, _):
        if method != "getMe" and spoiling.random() < 0.15:
            [name] = spoiling.choices(list(FAULTS), weights)
            suffered[name] += 1
            return FAULTS[name]

    server.chaos = chaos
    with town.bot() as bot:
        for turn in range(kills):
            if turn % 10 == 9:
                with locked_database(bot):
                    burst(town)
                    time.sleep(LOCK_WAIT_SECONDS + 1)
                suffered["locked database"] += 1
            burst(town)
            _until_partly_confirmed(town)
            with locked_database(bot) if turn % 3 == 1 else nullcontext():
                burst(town, 1)
                time.sleep(chance.expovariate(30))
                burst(town, 1)
                town.kill(bot)
            suffered.update({"kill": 1, "kill on a locked database": int(turn % 3 == 1)})
            suffered["kill with updates in flight"] += bool(server.unconfirmed)
            bot.start()
        server.chaos = lambda *_: None
        town.settle()
    return suffered


def _until_partly_confirmed(town):
    left = town.chance.randrange(len(town.server.unconfirmed) + 1)
    wait_for(lambda: len(town.server.unconfirmed) <= left, 120)


def outage(town, bot, failing, seconds=1):
    """Storage fails just as a card is sent. Returns how many updates were confirmed before it came back."""
    sending, failed = threading.Event(), threading.Event()

    def hold_the_card(method, _):
        if method == "sendMessage":
            sending.set()
            failed.wait(60)

    town.server.chaos = hold_the_card
    town.disclose()
    assert sending.wait(60)
    with failing:
        failed.set()
        last_stored = town.server.last_update_id
        for _ in range(3):
            town.disclose()
        wait_for(lambda: not health(bot).json()["database"])
        time.sleep(seconds)
        confirmed = 3 - sum(update_id > last_stored for update_id, _ in list(town.server.unconfirmed))
    town.settle()
    wait_for(lambda: health(bot).status_code == 200)
    return confirmed


def raid(town, members, seconds):
    """One in ten is urgent. Returns the seconds from message to alert, by text."""
    town.server.enforce_rates, written = True, {}
    with town.bot():
        began = time.time()
        for number in range(members):
            time.sleep(max(0, began + seconds * number / members - time.time()))
            text = URGENT if number % 10 == 9 else RISK
            written[town.disclose(text)] = text, time.time()
        town.settle(600)
    waits = {URGENT: [], RISK: []}
    for member, own in town.alerts().items():
        text, at = written[member]
        waits[text] += [cards[0].at - at for cards, _ in own if cards]
    return waits


def lose_the_poller(town):
    """Kill the one of three processes that polls. Returns the seconds until another has taken over."""
    with town.bot("first") as first, town.bot("second") as second, town.bot("third") as third:
        burst(town, 10)
        _until_partly_confirmed(town)
        assert ["Polling Telegram" in bot.log for bot in (first, second, third)] == [True, False, False]
        town.kill(first)
        died, confirmed = time.monotonic(), town.server.confirmed
        burst(town, 10)
        wait_for(lambda: town.server.confirmed > confirmed)
        seconds = time.monotonic() - died
        town.settle()
        assert sum("Polling Telegram" in bot.log for bot in (second, third)) == 1
        assert [health(bot).status_code for bot in (second, third)] == [200, 200]
    return seconds
