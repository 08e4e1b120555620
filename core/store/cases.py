"""Cases, with their excerpts, notes and delivered cards."""

from dataclasses import replace
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import Row, Select, bindparam, delete, insert, select, update

from ..assessment import Level
from ..cases.case import Case, Excerpt, Note, Status
from ..chat import Address, Origin, Person
from .schema import cases, communities, entries, seen
from .transaction import Transaction

_PEOPLE = TypeAdapter(tuple[Person | None, Person | None])
_EXCERPT = TypeAdapter(Excerpt)
_NOTE = TypeAdapter(Note)
_COPY = TypeAdapter(tuple[Address, str])
# The fields of a case that are stored as they are.
_PLAIN = [
    "community_id",
    "score",
    "opened_at",
    "active_at",
    "alerted_at",
    "first_claimed_at",
    "closed_at",
    "escalations",
    "escalate_at",
    "asked_at",
    "waiting",
    "apologise_at",
]

_BY_ID = select(cases).where(cases.c.id == bindparam("id"), cases.c.community_id == bindparam("community_id"))
_PLATFORM = select(communities.c.platform).where(communities.c.id == bindparam("id"))
_ENTRIES = (
    select(entries.c.sealed)
    .where(entries.c.case_id == bindparam("case_id"), entries.c.kind == bindparam("kind"))
    .order_by(entries.c.id.desc())
    .limit(bindparam("limit"))
    .offset(bindparam("skip"))
)


def get(tx: Transaction, community_id: int, case_id: int) -> Case | None:
    """A case is only ever found through its community, whatever a button's payload says."""
    if not 0 < case_id < 2**63:
        return None
    row = tx.execute(_BY_ID, {"id": case_id, "community_id": community_id}).first()
    return _case(tx, row) if row else None


def find_open(tx: Transaction, community_id: int, user_id: str, origin: Origin) -> Case | None:
    member = _member(tx, community_id, user_id)
    query = select(cases).filter_by(community_id=community_id, member=member, origin=origin, closed_at=None)
    return next(iter(load(tx, query)), None)


def about(tx: Transaction, platform: str, user_id: str) -> list[Case]:
    """A person's cases in every community, until they are erased."""
    query = select(cases).filter_by(member=tx.member(platform, user_id))
    return load(tx, query.order_by(cases.c.community_id, cases.c.id))


def with_subject(tx: Transaction, community_id: int) -> list[Case]:
    return load(tx, select(cases).filter_by(community_id=community_id).where(cases.c.member.is_not(None)))


def erasable(tx: Transaction, community_id: int, closed_before: float, limit: int) -> list[Case]:
    query = select(cases).filter_by(community_id=community_id).limit(limit)
    return load(tx, query.where(cases.c.closed_at <= closed_before, cases.c.member.is_not(None)))


def due(tx: Transaction, now: float, limit: int) -> list[tuple[int, int]]:
    """The community and id of the cases with a deadline that has passed, longest overdue first."""
    query = select(cases.c.community_id, cases.c.id).where(cases.c.due_at <= now).order_by(cases.c.due_at)
    return [(community_id, case_id) for community_id, case_id in tx.execute(query.limit(limit))]


def load(tx: Transaction, query: Select[*tuple[Any, ...]]) -> list[Case]:
    return [_case(tx, row) for row in tx.execute(query)]


def create(tx: Transaction, case: Case) -> Case:
    member = case.subject and _member(tx, case.community_id, case.subject.id)
    values = _values(tx, case) | {"member": member}
    return replace(case, id=tx.execute(insert(cases).returning(cases.c.id), values).scalar_one())


def save(tx: Transaction, case: Case) -> None:
    tx.execute(update(cases).where(cases.c.id == bindparam("case")), _values(tx, case) | {"case": case.id})


def erase(tx: Transaction, case: Case) -> None:
    """Leave only the anonymous row."""
    tx.execute(delete(entries).filter_by(case_id=case.id))
    tx.execute(update(cases).filter_by(id=case.id).values(member=None, sealed=None))
    tx.note_erasure()


def add_excerpt(tx: Transaction, case_id: int, excerpt: Excerpt) -> None:
    _add_entry(tx, case_id, "excerpt", excerpt)


def excerpts(tx: Transaction, case_id: int, limit: int, skip: int = 0) -> list[Excerpt]:
    """Newest first."""
    return [tx.unseal(sealed, _EXCERPT) for sealed in _entries(tx, case_id, "excerpt", limit, skip)]


def add_note(tx: Transaction, case_id: int, note: Note) -> None:
    _add_entry(tx, case_id, "note", note)


def notes(tx: Transaction, case_id: int, limit: int, skip: int = 0) -> list[Note]:
    """Newest first."""
    return [tx.unseal(sealed, _NOTE) for sealed in _entries(tx, case_id, "note", limit, skip)]


def add_copy(tx: Transaction, case_id: int, to: Address, message_id: str) -> None:
    _add_entry(tx, case_id, "copy", (to, message_id))


def copies(tx: Transaction, case_id: int) -> list[tuple[Address, str]]:
    """Where the case's card stands, newest first."""
    return [tx.unseal(sealed, _COPY) for sealed in _entries(tx, case_id, "copy", 2**31 - 1, 0)]


def mark_delivered(tx: Transaction, case_id: int, now: float) -> None:
    tx.execute(update(cases).filter_by(id=case_id).values(delivered_at=now))


def delivered_at(tx: Transaction, case_id: int) -> float | None:
    """When a card or a list last brought the case to anyone."""
    return tx.execute(select(cases.c.delivered_at).filter_by(id=case_id)).scalar()


def first_sight(tx: Transaction, community_id: int, message_id: str, text: str, now: float) -> bool:
    """Whether this message, in this wording, is new. From now on it is not."""
    fingerprint = tx.keys.hash("message", str(community_id), message_id, text)
    statement = tx.insert(seen).on_conflict_do_nothing().returning(seen.c.at)
    return bool(
        tx.execute(statement, {"fingerprint": fingerprint, "community_id": community_id, "at": now}).all()
    )


def drop_seen_before(tx: Transaction, moment: float) -> None:
    tx.execute(delete(seen).where(seen.c.at < moment))


def _add_entry(tx: Transaction, case_id: int, kind: str, value: object) -> None:
    tx.execute(insert(entries), {"case_id": case_id, "kind": kind, "sealed": tx.seal(value)})


def _entries(tx: Transaction, case_id: int, kind: str, limit: int, skip: int) -> list[bytes]:
    return list(
        tx.execute(_ENTRIES, {"case_id": case_id, "kind": kind, "limit": limit, "skip": skip}).scalars()
    )


def _member(tx: Transaction, community_id: int, user_id: str) -> bytes:
    return tx.member(tx.execute(_PLATFORM, {"id": community_id}).scalar_one(), user_id)


def _case(tx: Transaction, row: Row[*tuple[Any, ...]]) -> Case:
    subject, moderator = tx.unseal(row.sealed, _PEOPLE) if row.sealed else (None, None)
    return Case(
        id=row.id,
        origin=Origin(row.origin),
        level=Level(row.level),
        status=Status(row.status),
        subject=subject,
        moderator=moderator,
        **{name: getattr(row, name) for name in _PLAIN},
    )


def _values(tx: Transaction, case: Case) -> dict[str, Any]:
    values = {name: getattr(case, name) for name in (*_PLAIN, "origin", "level", "status", "due_at")}
    return values | {"sealed": tx.seal((case.subject, case.moderator))}
