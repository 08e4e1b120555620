"""Who changed what, and who viewed a message."""

from collections.abc import Collection
from dataclasses import dataclass

from pydantic import TypeAdapter
from sqlalchemy import delete, insert, select

from ..chat import Person
from .schema import audit
from .transaction import Transaction


@dataclass(frozen=True)
class Deed:
    by: Person
    # A key under `audit.deed` in the locales.
    action: str
    at: float
    detail: str = ""
    case_id: int | None = None


_DEED = TypeAdapter(Deed)


def record(tx: Transaction, community_id: int, deed: Deed) -> None:
    row = {"community_id": community_id, "case_id": deed.case_id, "at": deed.at, "sealed": tx.seal(deed)}
    tx.execute(insert(audit), row)


def recent(
    tx: Transaction, community_id: int, limit: int, skip: int, without_cases: Collection[int]
) -> list[Deed]:
    """Newest first."""
    query = select(audit.c.sealed).filter_by(community_id=community_id).order_by(audit.c.id.desc())
    query = query.where(audit.c.case_id.is_(None) | audit.c.case_id.not_in(without_cases))
    return [tx.unseal(sealed, _DEED) for sealed in tx.execute(query.limit(limit).offset(skip)).scalars()]


def on_case(tx: Transaction, case_id: int) -> list[Deed]:
    rows = tx.execute(select(audit.c.sealed).filter_by(case_id=case_id)).scalars()
    return [tx.unseal(sealed, _DEED) for sealed in rows]


def drop_case(tx: Transaction, case_id: int) -> None:
    tx.execute(delete(audit).filter_by(case_id=case_id))


def drop_before(tx: Transaction, moment: float) -> None:
    tx.execute(delete(audit).where(audit.c.at < moment))


def clear(tx: Transaction, community_id: int) -> None:
    tx.execute(delete(audit).filter_by(community_id=community_id))
