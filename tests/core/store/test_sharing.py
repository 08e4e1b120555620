"""Several processes on one database: cases, claims, leases and the lead."""

import pytest
from nightlight.core.assessment import Level
from nightlight.core.cases import casework
from nightlight.core.cases.case import Occasion, Stage
from nightlight.core.cases.lifecycle import Claimed
from nightlight.core.cases.parcels import Alert, CaseCard, Letter
from nightlight.core.chat import Address, Person
from nightlight.core.community import HOUR
from nightlight.core.errors import StorageError
from nightlight.core.store import cases, feeds, outbox
from nightlight.core.store.leadership import Leadership
from sqlalchemy import text

from .stories import NOW, WORDS, at_once, contents, flag

DESK = Address("desk")


@pytest.fixture
def stores(store, open_store):
    return [store, open_store(), open_store(), open_store()]


def each_writes(stores, change):
    def write(store):
        with store.writing() as tx:
            return change(tx)

    return at_once(write, stores)


def lease(tx, community, now=NOW):
    lanes = outbox.due_lanes(tx, now)
    return outbox.lease(tx, lanes[0][0], [community.id], now) if lanes else []


def test_one_member_flagged_everywhere_at_once_has_one_case_and_one_alert(stores, community):
    assert len({case.id for case in each_writes(stores, lambda tx: flag(tx, community))}) == 1
    stored = contents(stores[0])
    assert (len(stored["entries"]), len(stored["outbox"])) == (4, 1)


def test_a_message_is_new_to_one_process_only(stores, community):
    assert sum(each_writes(stores, lambda tx: cases.first_sight(tx, community.id, "1", WORDS, NOW))) == 1


def test_of_simultaneous_claims_one_wins_and_all_are_told_the_same(stores, community):
    with stores[0].writing() as tx:
        case = flag(tx, community)
    claims = [Claimed(Person(str(number), "A moderator")) for number in range(4)]
    results = each_writes(stores, lambda tx: casework.act(tx, community, case.id, claims.pop(), NOW))
    assert len({result.moderator.id for result in results}) == 1


def test_a_deadline_escalates_once(stores, community):
    with stores[0].writing() as tx:
        flag(tx, community)
    each_writes(stores, lambda tx: casework.keep_deadlines(tx, NOW + HOUR))
    stored = contents(stores[0])
    assert (stored["cases"][0]["escalations"], len(stored["outbox"])) == (1, 2)


def test_a_parcel_and_a_feed_are_each_leased_to_one_process(stores, community):
    with stores[0].writing() as tx:
        outbox.add(tx, community.id, Letter(DESK, "weekly"), NOW)
        feeds.add(tx, community.id, "feed", "https://blog.example/feed", "A diary")
    assert sum(map(len, each_writes(stores, lambda tx: lease(tx, community)))) == 1
    assert sum(map(len, each_writes(stores, lambda tx: feeds.lease(tx, [community.id], NOW, 5)))) == 1


def test_a_dead_process_loses_its_lease_and_the_parcel_keeps_its_key(store, community):
    with store.writing() as tx:
        outbox.add(tx, community.id, Letter(DESK, "weekly"), NOW)
        [first] = lease(tx, community)
        assert lease(tx, community, NOW + outbox.LEASE_SECONDS - 1) == []
        [second] = lease(tx, community, NOW + outbox.LEASE_SECONDS)
        outbox.release_leases(tx, [community.id], NOW)
        [third] = lease(tx, community)
        assert [(one.key, one.attempts) for one in (second, third)] == [(first.key, 2), (first.key, 3)]
        outbox.finish(tx, [third])
        assert outbox.waiting(tx) == 0


def test_urgent_cards_leave_first_and_a_crowd_leaves_together(store, community):
    card = CaseCard(DESK, Alert(Stage.DUTY, Occasion.NEW, NOW))
    with store.writing() as tx:
        levels = [Level.RISK] * 25 + [Level.URGENT]
        opened = [flag(tx, community, Person(str(n), "A member"), level) for n, level in enumerate(levels)]
        while alerts := lease(tx, community):
            outbox.finish(tx, alerts)
        for case in opened:
            outbox.add(tx, community.id, card, NOW, case)
        assert [item.case_id for item in lease(tx, community)] == [opened[-1].id]
        assert [len(lease(tx, community)) for _ in range(3)] == [outbox.LIST_LENGTH, 5, 0]


def test_one_process_leads_until_it_resigns(stores):
    rivals = [Leadership(store) for store in stores]
    leading = at_once(lambda rival: rival.lead("telegram"), rivals)
    assert sum(leading) == 1
    leader, next_in_line = rivals[leading.index(True)], rivals[leading.index(False)]
    assert leader.lead("telegram")
    assert next_in_line.lead("another task")

    leader.resign()
    while not next_in_line.lead("telegram"):
        pass  # PostgreSQL ends a session a moment after its client has left.
    assert not leader.lead("telegram")
    for rival in rivals:
        rival.resign()


@pytest.mark.parametrize("url", ["postgresql"], indirect=True)
def test_a_leader_that_is_cut_off_learns_that_it_no_longer_leads(store, open_store):
    leader = Leadership(open_store())
    assert leader.lead("telegram")
    with store.writing() as tx:
        others = "datname = current_database() AND pid <> pg_backend_pid()"
        tx.execute(text(f"SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE {others}"))
    rival = Leadership(store)
    assert rival.lead("telegram")
    with pytest.raises(StorageError):
        leader.lead("telegram")
    assert not leader.lead("telegram")
    leader.resign()
    rival.resign()
