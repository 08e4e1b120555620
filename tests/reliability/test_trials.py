"""No alert is lost by the real process, whatever happens to it."""

import sys

import pytest

from tests.scenarios.world import RISK, URGENT

from . import trials
from .town import Town

NO_FAULTS = (0, 0, 0)


def test_kills_and_faults_lose_and_double_nothing(server, tmp_path):
    town = Town(server, tmp_path, 8, seed=1)
    suffered = trials.kill_often(town, 3, weights=(4, 4, 4, 2, 0))
    assert suffered["kill with updates in flight"] == 3
    assert town.tally().faults == NO_FAULTS


@pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit")
def test_a_full_disk_confirms_nothing_and_heals(server, tmp_path):
    town = Town(server, tmp_path, 4)
    with town.bot() as bot:
        assert trials.outage(town, bot, trials.full_disk(bot)) == 0
    assert town.tally().faults == NO_FAULTS


def test_a_database_outage_confirms_nothing_and_heals(server, tmp_path, postgres, postgres_url):
    town = Town(server, tmp_path, 4, database=postgres_url)
    with town.bot() as bot:
        assert trials.outage(town, bot, postgres.down()) == 0
    assert town.tally().faults == NO_FAULTS


def test_a_raid_keeps_to_the_rate_limits_with_the_urgent_first(server, tmp_path):
    town = Town(server, tmp_path, 1)
    waits = trials.raid(town, 80, seconds=0)
    assert (town.tally().faults, server.throttled) == (NO_FAULTS, 0)
    assert len(server.sent) <= 15
    assert max(waits[URGENT]) < sorted(waits[RISK])[len(waits[RISK]) // 2]


def test_of_three_processes_one_polls_and_another_takes_over(server, tmp_path, postgres_url):
    town = Town(server, tmp_path, 8, database=postgres_url)
    trials.lose_the_poller(town)
    assert town.tally().faults == NO_FAULTS
