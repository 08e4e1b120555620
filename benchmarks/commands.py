"""How long each command takes: in chat, on the real process, and at the command line.

python -m benchmarks.commands [--cases 1000 100000]
"""

import argparse
import os
import subprocess
import time
from dataclasses import replace
from statistics import median

from nightlight.core.assessment import Level
from nightlight.core.cases.case import Case, Excerpt, Status
from nightlight.core.chat import Origin, Person
from nightlight.core.community import DAY
from nightlight.core.store import audit, cases, communities, counts, team

from tests.bot_api import User, wait_for
from tests.bot_api.process import PROGRAM
from tests.reliability.town import Town
from tests.scenarios.world import RISK

from .towns import new_town, say

ROUNDS = 3
OF_MEMBERS = ("/help", f"/check {RISK}", "/privacy", "/selfcheck", "/optout", "/optin", "/mydata", "/forget")
OF_STAFF = ("/cases", "/cases 50", "/note 50 we spoke", "/duty", "/stats", "/preview", "/threshold", "/words")
OF_STAFF += (f"/test {RISK}", "/team", "/settings", "/feeds", "/status", "/audit")
PRESSES = ("Show", "Claim", "Resolve")


def store_cases(town: Town, number: int, members: list[User], staff: list[User]) -> None:
    """All in one community and from the last 29 days, so that none is erased yet. One in 50 is open."""
    now, chance, moderator = time.time(), town.chance, Person("1", "A moderator")
    with town.open_store() as store, store.writing() as tx:
        [community] = communities.every(tx)
        for one in staff:
            team.place(tx, community, Person(str(one.id), one.name))
        for index in range(1, number + 1):
            at = now - chance.uniform(0, 13 if index % 50 == 0 else 29) * DAY
            person = Person(str(members[index].id if index < len(members) else index), f"Member {index}")
            case = Case(
                0, community.id, Origin.CHAT, person, at, at, Level.RISK, chance.random(), alerted_at=at
            )
            if index % 50:
                status = chance.choice((Status.RESOLVED, Status.FALSE_ALARM))
                case = replace(
                    case, status=status, moderator=moderator, first_claimed_at=at + 60, closed_at=at
                )
            case = cases.create(tx, case)
            cases.add_excerpt(tx, case.id, Excerpt(f"{RISK}. " * 6, at, Level.RISK))
            audit.record(tx, community.id, audit.Deed(moderator, "viewed", at, case_id=case.id))
        today = int(now // DAY)
        counts.add(tx, {(community.id, today - day, "risk", n): 50 for day in range(90) for n in range(20)})


def answer_time(town: Town, user: User, text: str) -> float:
    before, began = len(town.server.inbox(user)), time.time()
    town.server.write(user, text)
    [answer, *_] = wait_for(lambda: town.server.inbox(user)[before:])
    assert "went wrong" not in answer.text and "commands a minute" not in answer.text, answer.text
    # Stay under Telegram's 30 messages a second.
    time.sleep(0.1)
    return answer.at - began


def press_times(town: Town, user: User, case: int) -> list[float]:
    answer_time(town, user, f"/cases {case}")
    card, seconds = town.server.inbox(user)[-1], []
    for label in PRESSES:
        time.sleep(1)
        began, press = time.time(), town.server.press(user, card, label)
        wait_for(lambda press=press: press.answered)
        seconds.append(time.time() - began)
    return seconds


def in_chat(town: Town, number: int) -> dict[str, float]:
    """Each round has people of its own, since one person may send only 20 commands a minute."""
    members, staff = ([town.server.user(name, started=True) for _ in range(ROUNDS + 1)] for name in "MS")
    town.groups[0].statuses |= dict.fromkeys(members, "member") | dict.fromkeys(staff, "administrator")
    store_cases(town, number, members, staff)
    with town.bot():
        # The first round loads what is imported on first use.
        seconds = {
            text: median([answer_time(town, user, text) for user in people][1:])
            for texts, people in ((OF_MEMBERS, members), (OF_STAFF, staff))
            for text in texts
        }
        pressed = [press_times(town, user, 100 + 50 * turn) for turn, user in enumerate(staff[1:])]
    return seconds | dict(zip(PRESSES, map(median, zip(*pressed, strict=True)), strict=True))


def at_the_prompt(town: Town, *arguments: str, **settings: object) -> float:
    settings = {"data_dir": town.folder / "data", "key_file": town.folder / "config" / "key"} | settings
    environment = os.environ | {f"NIGHTLIGHT_{name.upper()}": str(value) for name, value in settings.items()}
    began = time.perf_counter()
    subprocess.run([PROGRAM, *arguments], cwd=town.folder, env=environment, check=True, capture_output=True)
    return time.perf_counter() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, nargs="+", default=(1_000, 100_000))
    sizes, columns = parser.parse_args().cases, []
    for number in sizes:
        with new_town(1) as town:
            upkeep = ("backup saved", "key rotate", "restore saved --replace")
            columns.append(
                in_chat(town, number) | {line: at_the_prompt(town, *line.split()) for line in upkeep}
            )
    say(f"{'Milliseconds, by stored cases':32}" + "".join(f"{number:10,}" for number in sizes))
    for name in columns[0]:
        say(f"{name:32}" + "".join(f"{1000 * column[name]:10,.0f}" for column in columns))
    with new_town(0) as town:
        for arguments, encoder in ((["--help"], "on"), (["check", RISK], "on"), (["check", RISK], "off")):
            seconds = median(at_the_prompt(town, *arguments, encoder=encoder) for _ in range(5))
            say(f"nightlight {arguments[0]}, encoder {encoder}: {seconds:.2f} s")


if __name__ == "__main__":
    main()
