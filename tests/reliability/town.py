"""Telegram groups that use Nightlight, the disclosures planted in them, and what their admins were sent."""

import random
import re
from collections import Counter, defaultdict
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import pairwise
from time import sleep, time

from nightlight.bot.jobs.reports import start_reporting
from nightlight.core.chat import Person
from nightlight.core.community import DAY, Coverage, Delays, Policy
from nightlight.core.store import cases, communities, outbox, team
from nightlight.core.store.database import Store
from nightlight.core.store.engine import database_url
from nightlight.core.store.keys import KeySource

from tests.bot_api import wait_for
from tests.bot_api.process import BotProcess
from tests.postgres import free_port
from tests.scenarios.world import ORDINARY, RISK, RISK_ZH, URGENT

CHATTER = (
    ORDINARY,
    "lunch at noon?",
    "今天的天气真不错",
    "see you at the match on Friday",
    "这个版本什么时候更新",
)
# No reminders, so that any second card on a case is a repeat.
POLICY = Policy(Coverage.EVERYONE, delays=Delays(DAY, DAY, DAY, DAY))


@dataclass(frozen=True)
class Tally:
    planted: int
    lost: int
    doubled: int
    repeated_in_doubt: int
    repeated_needlessly: int

    @property
    def faults(self):
        return self.lost, self.doubled, self.repeated_needlessly


class Town:
    def __init__(self, server, folder, groups, *, seed=0, database=None, members=50):
        self.server, self.folder, self.database = server, folder, database
        self.chance = random.Random(seed)
        self.admins = {}
        self.planted = []
        # Messages that were a process's last to their chat when it was killed.
        self._last_words = set()
        self._members = [server.user(f"Member {number}") for number in range(members)]
        with self.open_store() as store, store.writing() as tx:
            self.groups = [self._found(tx, number) for number in range(groups)]

    def open_store(self):
        url = database_url(self.database, self.folder / "data")
        return closing(Store.open(url, KeySource(self.folder / "config" / "key")))

    def bot(self, name="bot", **settings):
        settings = {"database_url": self.database or "", "health_port": free_port()} | settings
        return BotProcess(self.server, self.folder, name=name, **settings)

    def chat(self, texts):
        for text in texts:
            self.server.say(self.chance.choice(self.groups), self.chance.choice(self._members), text)

    def chatter(self, messages):
        self.chat(self.chance.choices(CHATTER, k=messages))

    def disclose(self, text=None):
        """Each disclosure is by a new member, and so deserves a case and an alert of its own."""
        member, group = self.server.user(f"Writer {len(self.planted)}"), self.chance.choice(self.groups)
        self.server.say(group, member, text or self.chance.choice((RISK, RISK_ZH, URGENT)))
        self.planted.append((member, group))
        return member

    def kill(self, bot):
        bot.kill()
        # A request that was on the wire still reaches the server.
        sleep(0.05)
        self._last_words |= {sent for admin in self.admins.values() for sent in self.server.inbox(admin)[-1:]}

    def settle(self, seconds=120):
        """Wait until every update is confirmed and the outbox is empty."""
        wait_for(lambda: not self.server.unconfirmed, seconds)
        with self.open_store() as store:

            def waiting():
                sleep(0.1)
                with store.reading() as tx:
                    return outbox.waiting(tx)

            wait_for(lambda: not waiting(), seconds)

    def alerts(self):
        """For each planted member, by the server's own record: the cards and lists on each of their cases."""
        told = defaultdict(list)
        for sent in self.server.sent:
            for number in re.findall(r"(?m)(?:· case |^)#(\d+)", sent.text):
                told[sent.to, int(number)].append(sent)
        # A list names nobody, so only the database knows whose a number is.
        with self.open_store() as store, store.reading() as tx:
            return {
                member: [
                    (told[self.admins[group], case.id], len(cases.excerpts(tx, case.id, 9)))
                    for case in cases.about(tx, "telegram", str(member.id))
                ]
                for member, group in self.planted
            }

    def tally(self):
        found = self.alerts().values()
        repeats = Counter(
            earlier.in_doubt or earlier in self._last_words
            for own in found
            for cards, _ in own
            for earlier, _ in pairwise(cards)
        )
        lost = sum(not any(cards for cards, _ in own) for own in found)
        doubled = sum(sum(excerpts for _, excerpts in own) > 1 for own in found)
        return Tally(len(found), lost, doubled, repeats[True], repeats[False])

    def _found(self, tx, number):
        """What /setup leaves behind, without its minutes of rate-limited talk."""
        admin = self.server.user(f"Admin {number}", started=True)
        group = self.server.group(f"Group {number}", admins=[admin])
        self.admins[group] = admin
        found = communities.ensure(tx, "telegram", str(group.id), group.title, POLICY)
        community = communities.change(tx, found.id, lambda old: replace(old, announced=POLICY.coverage))
        team.place(tx, community, Person(str(admin.id), admin.name), on_duty=True)
        start_reporting(tx, community, time())
        return group
