"""Small facts about a community, never about a person."""

from sqlalchemy import delete, select

from . import communities
from .schema import marks
from .transaction import Transaction

# Why and when members' choices were last lost, which the notice tells them: "reset" or "restore", and a time.
LOSS = "loss"


def get(tx: Transaction, community_id: int, name: str) -> str | None:
    return tx.execute(select(marks.c.value).filter_by(community_id=community_id, name=name)).scalar()


def under(tx: Transaction, community_id: int, prefix: str) -> dict[str, str]:
    """The marks whose names start with `prefix`, by the rest of their names."""
    query = select(marks.c.name, marks.c.value).filter_by(community_id=community_id)
    rows = tx.execute(query.where(marks.c.name.startswith(prefix, autoescape=True)))
    return {name.removeprefix(prefix): value for name, value in rows}


def put(tx: Transaction, community_id: int, name: str, value: str) -> None:
    tx.put(marks, community_id=community_id, name=name, value=value)


def renew(tx: Transaction, community_id: int, name: str, value: str) -> bool:
    """Set a mark, and say whether that changed it: true for one caller only, whichever process it is in."""
    communities.lock(tx, community_id)
    if get(tx, community_id, name) == value:
        return False
    put(tx, community_id, name, value)
    return True


def drop(tx: Transaction, community_id: int, name: str) -> None:
    tx.execute(delete(marks).filter_by(community_id=community_id, name=name))


def clear(tx: Transaction, community_id: int) -> None:
    tx.execute(delete(marks).filter_by(community_id=community_id))


def everywhere(tx: Transaction, name: str) -> dict[int, str]:
    """One mark's value in each community that has it."""
    rows = tx.execute(select(marks.c.community_id, marks.c.value).filter_by(name=name))
    return {row.community_id: row.value for row in rows}
