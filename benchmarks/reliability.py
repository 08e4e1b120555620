"""The fault suite in full, on the real process against the loopback Bot API server.

python -m benchmarks.reliability [--kills 200] [--seed 0] [--confirm-early]
"""

import argparse
import os
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from tests.postgres import Postgres
from tests.reliability import trials
from tests.reliability.town import Town
from tests.scenarios.world import RISK, URGENT

from .towns import new_town, say

# Longer than a lease on the outbox.
OUTAGE_SECONDS = 45

# The mistake that the suite exists to catch: an update is queued, and so confirmed, before its commit.
CONFIRM_EARLY = """
import asyncio
from nightlight.adapters.retries import insist
from nightlight.bot.service import Service

screen, queued = Service.screen, []

async def queue(service, messages):
    queued.append(asyncio.create_task(insist("screening", lambda: screen(service, messages))))

Service.screen = queue
"""


def report(name: str, town: Town, *figures: object) -> bool:
    tally = town.tally()
    say(name, *figures, tally)
    return not any(tally.faults)


def kills(number: int, seed: int) -> bool:
    with new_town(20, seed=seed) as town:
        suffered = trials.kill_often(town, number)
        return report("Kills", town, f"{town.server.confirmed:,} updates", dict(suffered))


def full_disk() -> bool:
    with new_town(4) as town, town.bot() as bot:
        early = trials.outage(town, bot, trials.full_disk(bot), OUTAGE_SECONDS)
        return report("Full disk", town, f"{early} updates confirmed meanwhile") and not early


def database_outage(postgres: Postgres) -> bool:
    with new_town(4, database=postgres.empty_database()) as town, town.bot() as bot:
        early = trials.outage(town, bot, postgres.down(), OUTAGE_SECONDS)
        return report("PostgreSQL crashes", town, f"{early} updates confirmed meanwhile") and not early


def raid(groups: int) -> bool:
    with new_town(groups) as town:
        waits = trials.raid(town, 500, seconds=60)
        figures = [
            f"{name}: alerted after {median(waits[text]):.1f} s (median), {max(waits[text]):.1f} s (most)"
            for name, text in (("urgent", URGENT), ("risk", RISK))
        ]
        sent = f"{len(town.server.sent)} messages sent, {town.server.throttled} refused as too fast"
        return (
            report(f"Raid of 500 over {groups} group(s)", town, sent, *figures) and not town.server.throttled
        )


def three_processes(postgres: Postgres) -> bool:
    with new_town(20, database=postgres.empty_database()) as town:
        seconds = trials.lose_the_poller(town)
        return (
            report("Three processes, one killed", town, f"taken over after {seconds:.1f} s") and seconds < 30
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument(
        "--confirm-early", action="store_true", help="break the bot, to see the kills fail it"
    )
    arguments = parser.parse_args()

    if arguments.confirm_early:
        with TemporaryDirectory() as folder:
            (Path(folder) / "sitecustomize.py").write_text(CONFIRM_EARLY)
            os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [folder, os.environ.get("PYTHONPATH")]))
            passed = [kills(arguments.kills, arguments.seed)]
    else:
        with Postgres(fsync=True) as postgres:
            passed = [full_disk(), database_outage(postgres), three_processes(postgres), raid(1), raid(100)]
        passed.append(kills(arguments.kills, arguments.seed))
    sys.exit(0 if all(passed) else "FAILED")


if __name__ == "__main__":
    main()
