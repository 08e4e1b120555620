"""Communities and their settings."""

import secrets
from collections.abc import Callable, Collection
from dataclasses import replace
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import Row, bindparam, delete, select, update

from ..community import Community, Coverage, Policy
from . import schema
from .schema import communities
from .transaction import Transaction

_POLICY = TypeAdapter(Policy)
_REVISIONS = select(communities.c.chat, communities.c.id, communities.c.revision).where(
    communities.c.platform == bindparam("platform"),
    communities.c.chat.in_(bindparam("chats", expanding=True)),
)
_BY_ID = select(communities).where(communities.c.id == bindparam("id"))


def get(tx: Transaction, community_id: int) -> Community:
    return _community(tx.execute(_BY_ID, {"id": community_id}).one())


def find(tx: Transaction, platform: str, chat: str) -> Community | None:
    query = select(communities).where(communities.c.platform == platform, communities.c.chat == chat)
    row = tx.execute(query).first()
    return _community(row) if row else None


def find_by_chat_or_room(tx: Transaction, platform: str, chat: str) -> Community | None:
    """The community that is this chat, or else the one whose moderators' group it is."""
    own = find(tx, platform, chat)
    return own if own and own.is_set_up else next(iter(with_room(tx, platform, chat)), own)


def with_room(tx: Transaction, platform: str, channel: str) -> list[Community]:
    query = select(communities).filter_by(platform=platform).where(communities.c.policy.contains(channel))
    found = map(_community, tx.execute(query))
    return [one for one in found if one.policy.room and one.policy.room.channel == channel]


def find_by_id(tx: Transaction, platform: str, community_id: int) -> Community | None:
    """For an id that came from outside, such as a button's."""
    row = tx.execute(_BY_ID, {"id": community_id}).first() if 0 < community_id < 2**31 else None
    return _community(row) if row and row.platform == platform else None


def every(tx: Transaction, platform: str | None = None) -> list[Community]:
    """Removed ones too."""
    query = select(communities).order_by(communities.c.id)
    return [_community(row) for row in tx.execute(query.filter_by(platform=platform) if platform else query)]


def revisions(tx: Transaction, platform: str, chats: Collection[str]) -> dict[str, tuple[int, str]]:
    """Each chat's community id and revision, which tells whether a kept copy is still good."""
    rows = tx.execute(_REVISIONS, {"platform": platform, "chats": list(chats)})
    return {chat: (community_id, revision) for chat, community_id, revision in rows}


def ensure(tx: Transaction, platform: str, chat: str, title: str, policy: Policy) -> Community:
    """The chat's community, made with `policy` if there is none."""
    values = _values(Community(0, platform, chat, title, policy))
    tx.execute(tx.insert(communities).values(values).on_conflict_do_nothing())
    return _community(tx.execute(select(communities).filter_by(platform=platform, chat=chat)).one())


def lock(tx: Transaction, community_id: int) -> None:
    """Make other processes wait with their changes to this community and its cases. SQLite has one writer."""
    if tx.connection.dialect.name != "sqlite":
        tx.execute(select(communities.c.id).filter_by(id=community_id).with_for_update(key_share=True))


def change(tx: Transaction, community_id: int, edit: Callable[[Community], Community]) -> Community:
    """Edit a community as it stands now, so that two admins never undo each other."""
    lock(tx, community_id)
    community = edit(get(tx, community_id))
    tx.execute(update(communities).filter_by(id=community_id).values(_values(community)))
    return community


def change_policy(tx: Transaction, community_id: int, edit: Callable[[Policy], Policy]) -> Community:
    return change(tx, community_id, lambda community: replace(community, policy=edit(community.policy)))


def wipe(tx: Transaction, community_id: int) -> None:
    """Drop all of a community but its chat id and its opt-outs, which hold if the bot is invited back."""
    for table in reversed(schema.metadata.sorted_tables):
        if "community_id" in table.c and table is not schema.preferences:
            tx.execute(delete(table).filter_by(community_id=community_id))
    tx.execute(delete(schema.preferences).filter_by(community_id=community_id, opted_out=False))
    tx.execute(
        update(schema.preferences)
        .filter_by(community_id=community_id)
        .values(consented=False, selfcheck=False)
    )
    change(tx, community_id, lambda old: Community(old.id, old.platform, old.chat, "", Policy()))
    tx.note_erasure()


def _community(row: Row[*tuple[Any, ...]]) -> Community:
    announced = Coverage(row.announced) if row.announced else None
    policy = _POLICY.validate_json(row.policy)
    return Community(
        row.id, row.platform, row.chat, row.title, policy, announced, row.notice_id, row.removed_at
    )


def _values(community: Community) -> dict[str, Any]:
    return {
        "platform": community.platform,
        "chat": community.chat,
        "title": community.title,
        "policy": _POLICY.dump_json(community.policy).decode(),
        "announced": community.announced,
        "notice_id": community.notice_id,
        "removed_at": community.removed_at,
        "revision": secrets.token_hex(8),
    }
