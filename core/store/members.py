"""Members' choices, kept under a keyed hash with no name or id."""

from collections.abc import Collection
from dataclasses import asdict, replace

from sqlalchemy import bindparam, delete, select, update

from ..community import Community, Preference
from . import communities
from .schema import preferences
from .transaction import Transaction

_OF_MEMBERS = select(preferences).where(preferences.c.member.in_(bindparam("members", expanding=True)))


def preferences_of(
    tx: Transaction, platform: str, user_ids: Collection[str]
) -> dict[tuple[int, str], Preference]:
    """By community id and user id. Those who chose nothing are left out."""
    users = {tx.member(platform, user_id): user_id for user_id in user_ids}
    return {
        (row.community_id, users[row.member]): Preference(row.opted_out, row.consented, row.selfcheck)
        for row in tx.execute(_OF_MEMBERS, {"members": list(users)})
    }


def preference(tx: Transaction, community: Community, user_id: str) -> Preference:
    return preferences_of(tx, community.platform, [user_id]).get((community.id, user_id), Preference())


def choose(tx: Transaction, community: Community, user_id: str, **choices: bool) -> Preference:
    """Change some fields of a member's `Preference`."""
    communities.lock(tx, community.id)
    chosen = replace(preference(tx, community, user_id), **choices)
    row = {"community_id": community.id, "member": tx.member(community.platform, user_id)}
    if chosen == Preference():
        tx.execute(delete(preferences).filter_by(**row))
    else:
        tx.put(preferences, **row, **asdict(chosen))
    return chosen


def forget(tx: Transaction, platform: str, user_id: str) -> None:
    """Drop a person's choices everywhere, except that an opt-out stays."""
    member = tx.member(platform, user_id)
    tx.execute(delete(preferences).filter_by(member=member, opted_out=False))
    tx.execute(update(preferences).filter_by(member=member).values(consented=False, selfcheck=False))
