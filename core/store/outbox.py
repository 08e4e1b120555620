"""The outbox: parcels wait here, are leased while they are being sent, and are deleted once delivered."""

import secrets
from collections.abc import Collection
from dataclasses import dataclass
from enum import IntEnum
from typing import Annotated

from pydantic import Field, TypeAdapter
from sqlalchemy import delete, func, insert, select, update

from ..cases.case import Case
from ..cases.parcels import Alert, Announcement, CaseCard, Notice, Parcel, Refresh
from .schema import communities, outbox
from .transaction import Transaction

LEASE_SECONDS = 30.0
# More cards than this waiting for one address are gathered into a list of at most LIST_LENGTH.
CROWD = 4
LIST_LENGTH = 20

_PARCEL: TypeAdapter[Parcel] = TypeAdapter(Annotated[Parcel, Field(discriminator="kind")])


class Priority(IntEnum):
    URGENT = 0
    CASE = 1
    LETTER = 2
    REFRESH = 3


@dataclass(frozen=True)
class Item:
    """A leased parcel."""

    id: int
    community_id: int
    case_id: int | None
    parcel: Parcel
    # The same on every attempt, for platforms that can drop a repeat.
    key: str
    attempts: int
    created_at: float


def add(tx: Transaction, community_id: int, parcel: Parcel, due_at: float, case: Case | None = None) -> None:
    if isinstance(parcel, Alert | CaseCard):
        priority = Priority.URGENT if case and case.pressing else Priority.CASE
    else:
        priority = Priority.REFRESH if isinstance(parcel, Refresh) else Priority.LETTER
    if isinstance(parcel, Alert | Announcement | Notice):
        lane = tx.keys.hash("lane", parcel.kind, str(community_id))
    else:
        lane = tx.keys.hash("lane", "address", parcel.to.id)
    row = {
        "community_id": community_id,
        "case_id": case and case.id,
        "kind": parcel.kind,
        "lane": lane,
        "priority": priority,
        "key": secrets.token_hex(12),
        "created_at": due_at,
        "due_at": due_at,
        "leased": False,
        "attempts": 0,
        "sealed": tx.seal(parcel),
    }
    tx.execute(insert(outbox), row)


_DUE_LANES = (
    select(outbox.c.lane, outbox.c.community_id, communities.c.platform, communities.c.chat)
    .add_columns(func.min(outbox.c.priority))
    .join(communities)
    .group_by(outbox.c.lane, outbox.c.community_id, communities.c.platform, communities.c.chat)
    .order_by(func.min(outbox.c.priority), func.min(outbox.c.id))
)


def due_lanes(tx: Transaction, now: float) -> list[tuple[bytes, int, str, str, int]]:
    """The lanes with work, most pressing first: lane, community id, platform, chat and priority."""
    return [
        (row[0], row[1], row[2], row[3], row[4])
        for row in tx.execute(_DUE_LANES.where(outbox.c.due_at <= now))
    ]


def lease(tx: Transaction, lane: bytes, community_ids: Collection[int], now: float) -> list[Item]:
    """Lease a lane's most pressing parcel, or a batch of its like: alerts, or a crowd of cards."""
    query = (
        select(outbox)
        .where(outbox.c.lane == lane, outbox.c.due_at <= now, outbox.c.community_id.in_(community_ids))
        .order_by(outbox.c.priority, outbox.c.id)
        .limit(LIST_LENGTH)
        .with_for_update(skip_locked=True)
    )
    rows = tx.execute(query).all()
    if not rows:
        return []
    first = rows[0]
    alike = [
        row
        for row in rows
        if (row.kind, row.priority, row.community_id) == (first.kind, first.priority, first.community_id)
    ]
    if first.kind == CaseCard.kind and len({row.case_id for row in alike}) <= CROWD:
        # Cards on one case that piled up during an outage leave as one.
        alike = [row for row in alike if row.case_id == first.case_id]
    elif first.kind not in (Alert.kind, CaseCard.kind):
        alike = [first]
    leased = update(outbox).where(outbox.c.id.in_([row.id for row in alike]))
    tx.execute(leased.values(leased=True, due_at=now + LEASE_SECONDS, attempts=outbox.c.attempts + 1))
    return [
        Item(
            row.id,
            row.community_id,
            row.case_id,
            tx.unseal(row.sealed, _PARCEL),
            row.key,
            row.attempts + 1,
            row.created_at,
        )
        for row in alike
    ]


def finish(tx: Transaction, items: Collection[Item]) -> None:
    tx.execute(delete(outbox).where(outbox.c.id.in_([item.id for item in items])))


def postpone(tx: Transaction, items: Collection[Item], until: float) -> None:
    mine = outbox.c.id.in_([item.id for item in items])
    tx.execute(update(outbox).where(mine).values(leased=False, due_at=until))


def release_leases(tx: Transaction, community_ids: Collection[int], now: float) -> None:
    """Take over at once what a dead process was sending."""
    theirs = update(outbox).where(outbox.c.leased, outbox.c.community_id.in_(community_ids))
    tx.execute(theirs.values(leased=False, due_at=now))


def hasten_alerts(tx: Transaction, community_id: int, now: float) -> None:
    """Try held alerts now, because someone has become reachable."""
    held = update(outbox).filter_by(community_id=community_id, kind=Alert.kind, leased=False)
    tx.execute(held.values(due_at=now))


def waiting(
    tx: Transaction, community_id: int | None = None, kinds: Collection[str] = (), case_id: int | None = None
) -> int:
    """How many parcels there are: all, or those of a community, of some kinds or on one case."""
    query = select(func.count()).select_from(outbox)
    if community_id is not None:
        query = query.where(outbox.c.community_id == community_id)
    if case_id is not None:
        query = query.where(outbox.c.case_id == case_id)
    return tx.execute(query.where(outbox.c.kind.in_(kinds)) if kinds else query).scalar_one()


def backlog(tx: Transaction) -> list[tuple[str, str, str, int, float]]:
    """By platform, chat and kind: how many parcels there are, and when the oldest first fell due."""
    groups = communities.c.platform, communities.c.chat, outbox.c.kind
    query = select(*groups, func.count(), func.min(outbox.c.created_at)).join_from(outbox, communities)
    return [(row[0], row[1], row[2], row[3], row[4]) for row in tx.execute(query.group_by(*groups))]


def drop_letters(tx: Transaction, case_id: int) -> None:
    """Letters on a case are addressed to its subject, so they go when that is erased."""
    tx.execute(delete(outbox).filter_by(case_id=case_id, kind="letter"))
