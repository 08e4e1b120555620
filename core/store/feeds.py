"""A community's public feeds, and whose turn it is to crawl them."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import Row, delete, func, insert, select, update

from ..errors import LimitError
from . import communities
from .schema import feeds
from .transaction import Transaction

MAX_FEEDS = 500
# A crawl renews its lease as it goes, so a dead process holds a feed no longer than this.
LEASE_SECONDS = 60.0
DEAD_AFTER = 3

_SOURCE = TypeAdapter(tuple[str, str, str])
_PLACE = TypeAdapter(dict[str, Any])
_LISTED = [column for column in feeds.c if column.name != "sealed_place"]


@dataclass(frozen=True, slots=True)
class Feed:
    id: int
    community_id: int
    kind: str
    # A blog's address and title can name a person.
    address: str = field(repr=False)
    title: str = field(repr=False)
    paused: bool
    # When it was last read without a failure.
    read_at: float | None
    failures: int
    problem: str | None
    posts: int
    found: int

    @property
    def failing(self) -> bool:
        return self.problem is not None and not self.paused


def add(tx: Transaction, community_id: int, kind: str, address: str, title: str) -> tuple[Feed, bool]:
    """The feed, and whether it is new."""
    communities.lock(tx, community_id)
    known = {"community_id": community_id, "fingerprint": tx.keys.hash("feed", kind, address)}
    if row := tx.execute(select(*_LISTED).filter_by(**known)).first():
        return _feed(tx, row), False
    count = select(func.count()).select_from(feeds).filter_by(community_id=community_id)
    if tx.execute(count).scalar_one() >= MAX_FEEDS:
        raise LimitError(f"a community can list up to {MAX_FEEDS} feeds. Remove one first")
    values = known | {"sealed": tx.seal((kind, address, title))}
    return _feed(tx, tx.execute(insert(feeds).values(values).returning(*_LISTED)).one()), True


def listed(tx: Transaction, community_id: int) -> list[Feed]:
    query = select(*_LISTED).filter_by(community_id=community_id).order_by(feeds.c.id)
    return [_feed(tx, row) for row in tx.execute(query)]


def remove(tx: Transaction, feed_id: int) -> None:
    tx.execute(delete(feeds).filter_by(id=feed_id))


def pause(tx: Transaction, feed_id: int) -> None:
    tx.execute(update(feeds).filter_by(id=feed_id).values(paused=True))


def resume(tx: Transaction, feed_id: int) -> None:
    tx.execute(update(feeds).filter_by(id=feed_id).values(paused=False, due_at=0))


CHANGES = {"pause": pause, "resume": resume, "remove": remove}


def communities_with_any(tx: Transaction) -> list[int]:
    return list(tx.execute(select(feeds.c.community_id).filter_by(paused=False).distinct()).scalars())


def lease(
    tx: Transaction, community_ids: Collection[int], now: float, limit: int, *, early: bool = False
) -> list[Feed]:
    """Take the feeds that are due, or with `early` all that may be read. No other process gets them."""
    free = (
        select(*_LISTED)
        .where(feeds.c.community_id.in_(community_ids), ~feeds.c.paused, feeds.c.held_until <= now)
        .order_by(feeds.c.due_at, feeds.c.id)
        .limit(limit)
        .with_for_update(skip_locked=True)
    )
    taken = [_feed(tx, row) for row in tx.execute(free if early else free.where(feeds.c.due_at <= now))]
    if taken:
        mine = feeds.c.id.in_([feed.id for feed in taken])
        tx.execute(update(feeds).where(mine).values(leased=True, held_until=now + LEASE_SECONDS))
    return taken


def hold(tx: Transaction, feed_ids: Collection[int], until: float) -> None:
    """Renew leases, or with a past time give them up."""
    tx.execute(update(feeds).where(feeds.c.id.in_(feed_ids), feeds.c.leased).values(held_until=until))


def place(tx: Transaction, feed_id: int) -> dict[str, Any]:
    """Where the last crawl stopped."""
    sealed = tx.execute(select(feeds.c.sealed_place).filter_by(id=feed_id)).scalar()
    return tx.unseal(sealed, _PLACE) if sealed else {}


def save_place(tx: Transaction, feed_id: int, place: object) -> None:
    tx.execute(update(feeds).filter_by(id=feed_id).values(sealed_place=tx.seal(place)))


def note_read(
    tx: Transaction, feed_id: int, place: object, posts: int, found: int, now: float, due_at: float
) -> None:
    well = {"read_at": now, "failures": 0, "problem": None, "reported": False}
    counts = {"posts": feeds.c.posts + posts, "found": feeds.c.found + found}
    _end_lease(tx, feed_id, due_at=due_at, held_until=0, sealed_place=tx.seal(place), **well, **counts)


def note_failure(tx: Transaction, feed_id: int, problem: str, due_at: float, held_until: float) -> None:
    """`held_until` is the site's own Retry-After, which even a crawl by hand keeps to."""
    _end_lease(
        tx, feed_id, due_at=due_at, held_until=held_until, problem=problem, failures=feeds.c.failures + 1
    )


def unreported_dead(tx: Transaction, community_ids: Collection[int]) -> list[Feed]:
    query = select(*_LISTED).filter_by(reported=False, paused=False).order_by(feeds.c.id)
    dead = query.where(feeds.c.community_id.in_(community_ids), feeds.c.failures >= DEAD_AFTER)
    return [_feed(tx, row) for row in tx.execute(dead)]


def note_reported(tx: Transaction, feed_ids: Collection[int]) -> None:
    tx.execute(update(feeds).where(feeds.c.id.in_(feed_ids)).values(reported=True))


def _end_lease(tx: Transaction, feed_id: int, **values: Any) -> None:
    tx.execute(update(feeds).filter_by(id=feed_id).values(leased=False, **values))


def _feed(tx: Transaction, row: Row[*tuple[Any, ...]]) -> Feed:
    health = row.paused, row.read_at, row.failures, row.problem, row.posts, row.found
    return Feed(row.id, row.community_id, *tx.unseal(row.sealed, _SOURCE), *health)
