"""`nightlight run` under load: messages a second, the wait for a stored decision, and memory.

python -m benchmarks.load CORPORA [--messages 1000000] [--postgres]

Telegram's side runs in this process, on the same cores. An update is confirmed only after its commit, so the
time to its confirmation bounds the time to the outbox from above.
"""

import argparse
import os
import time
from collections import deque
from collections.abc import Iterator
from contextlib import nullcontext
from itertools import count, islice
from pathlib import Path
from statistics import quantiles
from typing import Any

from tests.bot_api import wait_for
from tests.bot_api.process import BotProcess
from tests.postgres import Postgres
from tests.reliability.town import Town

from .detector_speed import ordinary_chat
from .towns import new_town, say

PLANT_EVERY = 1_000
RATE = 500


def distinct(texts: list[str]) -> Iterator[str]:
    """From the second round on, a number keeps the messages distinct."""
    return (f"{text} {turn}" if turn else text for turn in count() for text in texts)


def post(town: Town, texts: Iterator[str]) -> None:
    if town.server.last_update_id % PLANT_EVERY:
        town.chat(islice(texts, 1))
    else:
        town.disclose()


def drain_backlog(town: Town, texts: Iterator[str], messages: int) -> float:
    """The seconds that the bot takes over messages that all wait at once."""
    with town.server.lock:
        for _ in range(messages):
            post(town, texts)
    began = time.perf_counter()
    wait_for(lambda: not town.server.unconfirmed, 3600)
    return time.perf_counter() - began


def steady_waits(town: Town, texts: Iterator[str], seconds: int) -> list[float]:
    """Counted from when each message was due, so a slow sender cannot hide a slow bot."""
    due: deque[tuple[int, float]] = deque()
    waits: list[float] = []

    def watch(method: str, fields: dict[str, Any]) -> None:
        while method == "getUpdates" and due and due[0][0] < fields.get("offset", 0):
            waits.append(time.perf_counter() - due.popleft()[1])

    town.server.chaos, began = watch, time.perf_counter()
    for number in range(RATE * seconds):
        time.sleep(max(0, began + number / RATE - time.perf_counter()))
        due.append((town.server.last_update_id + 1, began + number / RATE))
        post(town, texts)
    wait_for(lambda: not due, 600)
    return waits


def cpu_seconds(bot: BotProcess) -> float:
    fields = Path(f"/proc/{bot.process.pid}/stat").read_text().split()
    return (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")


def megabytes(bot: BotProcess, kind: str = "VmRSS") -> int:
    lines = Path(f"/proc/{bot.process.pid}/status").read_text().splitlines()
    return next(int(line.split()[1]) // 1024 for line in lines if line.startswith(kind))


def speed(chat: list[str], encoder: str, database: str | None) -> None:
    texts = distinct(chat)
    with new_town(100, members=5_000, database=database) as town, town.bot(encoder=encoder) as bot:
        assert "without the sentence encoder" not in bot.log, bot.log
        drain_backlog(town, texts, 1_000)
        cpu, messages = cpu_seconds(bot), 20_000
        rate = messages / drain_backlog(town, texts, messages)
        say(f"  {rate:,.0f} messages/s; by the bot's CPU time {messages / (cpu_seconds(bot) - cpu):,.0f}")
        waits = steady_waits(town, texts, 40)
        cuts = [1000 * cut for cut in quantiles(waits, n=100)]
        say(f"  at {RATE}/s: median {cuts[49]:.0f} ms, 99th percentile {cuts[98]:.0f} ms")
        town.settle()
        say(f"  {town.tally()}")


def memory(chat: list[str], encoder: str, messages: int) -> None:
    texts, sizes = distinct(chat), []
    with new_town(1_000, members=100_000) as town, town.bot(encoder=encoder) as bot:
        for _ in range(10):
            for _ in range(10):
                drain_backlog(town, texts, messages // 100)
            sizes.append(megabytes(bot))
        say(f"  MB after each tenth of {messages:,} messages: {sizes}")
        town.server.write(town.admins[town.groups[0]], "/stats")
        wait_for(lambda: any(sent.file for sent in town.server.sent))
        say(f"  MB at the peak, with a chart drawn: {megabytes(bot, 'VmHWM')}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--messages", type=int, default=1_000_000, help="for the memory run; 0 skips it")
    parser.add_argument("--encoder", nargs="+", choices=("on", "off"), default=("on", "off"))
    parser.add_argument("--postgres", action="store_true", help="time it on PostgreSQL instead of SQLite")
    arguments = parser.parse_args()

    chat = ordinary_chat(arguments.corpora)
    with Postgres(fsync=True) if arguments.postgres else nullcontext() as postgres:
        for encoder in arguments.encoder:
            say(f"Encoder {encoder}")
            speed(chat, encoder, postgres and postgres.empty_database())
            if arguments.messages:
                memory(chat, encoder, arguments.messages)


if __name__ == "__main__":
    main()
