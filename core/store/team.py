"""Who gets a community's cards."""

from dataclasses import replace

from pydantic import TypeAdapter
from sqlalchemy import delete, select

from ..chat import Person
from ..community import Community, Moderator
from . import communities
from .schema import team
from .transaction import Transaction

_MODERATOR = TypeAdapter(Moderator)


def members(tx: Transaction, community_id: int) -> list[Moderator]:
    rows = tx.execute(select(team.c.sealed).filter_by(community_id=community_id)).scalars()
    return sorted((tx.unseal(row, _MODERATOR) for row in rows), key=lambda one: one.person.name)


def find(tx: Transaction, community: Community, user_id: str) -> Moderator | None:
    sealed = tx.execute(select(team.c.sealed).filter_by(**_row(tx, community, user_id))).scalar()
    return tx.unseal(sealed, _MODERATOR) if sealed else None


def communities_of(tx: Transaction, platform: str, user_id: str) -> list[int]:
    return list(
        tx.execute(select(team.c.community_id).filter_by(member=tx.member(platform, user_id))).scalars()
    )


def place(tx: Transaction, community: Community, person: Person, **choices: bool) -> Moderator:
    """Change some fields of a `Moderator`. Someone new to the team starts off duty."""
    communities.lock(tx, community.id)
    before = find(tx, community, person.id) or Moderator(person, on_duty=False)
    moderator = replace(before, person=person, **choices)
    tx.put(team, **_row(tx, community, person.id), sealed=tx.seal(moderator))
    return moderator


def remove(tx: Transaction, community: Community, user_id: str) -> None:
    tx.execute(delete(team).filter_by(**_row(tx, community, user_id)))


def clear(tx: Transaction, community_id: int) -> None:
    tx.execute(delete(team).filter_by(community_id=community_id))


def _row(tx: Transaction, community: Community, user_id: str) -> dict[str, object]:
    return {"community_id": community.id, "member": tx.member(community.platform, user_id)}
