"""What is erased is gone: from the tables, and from SQLite's free pages and log."""

import random

import pytest
from nightlight.core.cases import casework, erasure
from nightlight.core.cases.case import Status
from nightlight.core.cases.lifecycle import Claimed, Closed
from nightlight.core.chat import Person
from nightlight.core.community import DAY
from nightlight.core.store import cases, communities, members

from .stories import (
    MEMBER,
    MODERATOR,
    NOW,
    OPTED_OUT,
    ciphertexts,
    contents,
    fill,
    flag,
    found_community,
    on_disk,
    traces,
)

sqlite_only = pytest.mark.parametrize("url", ["sqlite"], indirect=True)


def mentions(store, person):
    return person.name in repr(contents(store)) or person.id in repr(contents(store))


def test_forgetting_leaves_a_nameless_case_and_the_opt_out(store, community):
    case = fill(store, community)
    with store.writing() as tx:
        members.choose(tx, community, MEMBER.id, opted_out=True, selfcheck=True)
    assert mentions(store, MEMBER)
    with store.writing() as tx:
        erasure.forget(tx, "console", MEMBER.id, NOW)
        left, chosen = cases.get(tx, community.id, case.id), members.preference(tx, community, MEMBER.id)
    assert (left.status, left.subject, chosen.opted_out, chosen.selfcheck) == (
        Status.WITHDRAWN,
        None,
        True,
        False,
    )
    assert not mentions(store, MEMBER)
    assert contents(store)["entries"] == contents(store)["audit"] == []


def test_a_case_is_erased_thirty_days_after_it_closes_and_no_sooner(store, community):
    case = fill(store, community)
    with store.writing() as tx:
        assert erasure.erase_expired(tx, community, NOW + 99 * DAY) == 0
        casework.act(tx, community, case.id, Closed(Status.RESOLVED, MODERATOR), NOW)
        assert erasure.erase_expired(tx, community, NOW + 30 * DAY - 1) == 0
        assert erasure.erase_expired(tx, community, NOW + 30 * DAY) == 1
    assert not mentions(store, MEMBER)


def test_wiping_a_community_leaves_its_opt_outs_and_its_neighbour(store, community):
    fill(store, found_community(store, "orchard"))
    before = contents(store)
    fill(store, community)
    with store.writing() as tx:
        communities.wipe(tx, community.id)
        assert members.preference(tx, community, OPTED_OUT).opted_out
        assert communities.get(tx, community.id).title == ""
    after = contents(store)
    assert {name for name in after if after[name] != before[name]} == {"communities", "preferences"}


@sqlite_only
@pytest.mark.parametrize("how", ["forget", "retention"])
def test_no_erased_byte_stays_in_the_file_or_the_log(url, store, community, how, request):
    """Enough rows of mixed sizes that pages split and merge, which is where SQLite leaves copies."""
    chance, people, ever = random.Random(1), [Person(str(n), f"Member {n}") for n in range(300)], set()
    for _ in range(3):
        with store.writing() as tx:
            ids = {
                one: flag(tx, community, one, words="x" * chance.choice([9, 90, 900, 4000])).id
                for one in people
            }
        ever |= ciphertexts(store)
    leaving = chance.sample(people, 200)
    for event in (Claimed(MODERATOR), Closed(Status.RESOLVED, MODERATOR)):
        with store.writing() as tx:
            for one in leaving:
                casework.act(tx, community, ids[one], event, NOW)
        ever |= ciphertexts(store)
    with store.writing() as tx:
        if how == "retention":
            erasure.erase_expired(tx, community, NOW + 30 * DAY)
        else:
            for one in leaving:
                erasure.forget(tx, "console", one.id, NOW)
    erased = ever - ciphertexts(store)
    assert traces(erased, on_disk(url, request)), "the log still holds them, so the search can see them"

    assert store.scrub()
    assert len(traces(erased, on_disk(url, request))) == 0
