"""Telegram as a Platform: sending, rights, and whether a group can be read or trusted."""

import asyncio
import math
import re
import time
from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence
from typing import Any

from ...core.card import Card
from ...core.chat import Address, Person, Pick, Rights
from ...core.community import Coverage, Moderator, Room
from ...core.errors import PlatformError, StorageError, UnreachableError
from ...core.ports import Host, Trouble
from .api import BadRequestError, BotApi, MovedError
from .events import OUR_MARK, PLATFORM
from .people import person, rights_in
from .posting import Posting
from .utf16 import cut

DEAF_SECONDS = 90
# Any of these lets people read a group without joining it, or join it uninvited.
_PUBLIC_SIGNS = ("username", "active_usernames", "linked_chat_id", "location")
_NO_SUCH_MEMBER = ("user not found", "member not found", "participant_id_invalid", "user_id_invalid")


class TelegramPlatform:
    name = PLATFORM
    # Telegram's terms ask for each member's consent before machine learning.
    default_coverage = Coverage.RULES

    def __init__(self, host: Host, api: BotApi, bot_id: int, username: str) -> None:
        self.api, self.username = api, username
        self.posting = Posting(api)
        self.holding = False
        # When updates were last fetched and stored, or another process was last seen to do it.
        self.heard_at = -math.inf
        # Supergroups by the id that they had before. Older messages may still be waiting under that one.
        self.moves: dict[str, str] = {}
        self._host, self._bot_id = host, str(bot_id)

    @property
    def listening(self) -> bool:
        return time.monotonic() - self.heard_at < DEAF_SECONDS

    def holds(self, chat: str) -> bool:
        return self.holding

    def pace(self, to: Address) -> float:
        """One a second in a chat, and 20 a minute in a group."""
        return 1.0 if to.private else 3.0

    def start_link(self, payload: str) -> str:
        return f"https://t.me/{self.username}?start={OUR_MARK}{payload}"

    def worded(self, card: Card) -> Card:
        """The card as this bot should put it."""
        return card

    async def send(self, to: Address, card: Card, key: str) -> str:
        return (await self._following(to.id, lambda chat: self.posting.send(chat, self.worded(card))))[-1]

    async def edit(self, to: Address, message_id: str, card: Card) -> None:
        await self.posting.edit(to.id, message_id, self.worded(card))

    async def delete(self, to: Address, message_id: str) -> None:
        await self.api.call("deleteMessage", chat_id=to.id, message_id=message_id)

    async def pin(self, to: Address, message_id: str) -> None:
        await self._ask("pinChatMessage", to.id, message_id=message_id, disable_notification=True)

    async def rights(self, chat: str, room: Room | None, user_id: str) -> Rights:
        try:
            return await self._standing(chat, user_id)
        except BadRequestError:
            # A bot that is no admin may be refused the members, but never the admins.
            admins = await self.staff(chat, room, Rights.ADMIN)
            return Rights.ADMIN if any(admin.id == user_id for admin in admins) else Rights.OUTSIDER

    async def staff(self, chat: str, room: Room | None, least: Rights) -> Sequence[Person]:
        admins = await self._ask("getChatAdministrators", chat)
        return [person(admin["user"]) for admin in admins if not admin["user"].get("is_bot")]

    async def title(self, chat: str) -> str:
        return cut((await self._ask("getChat", chat)).get("title", ""))

    async def public_channel(self, chat: str, preferred: str | None) -> str | None:
        return None

    async def diagnose(self, chat: str) -> Sequence[Trouble]:
        try:
            me = await self._ask("getChatMember", chat, user_id=self._bot_id)
        except BadRequestError as refusal:
            # A removal stops the screening and starts the erasure, so no other refusal may pass for one.
            return [Trouble.REMOVED] if "chat not found" in refusal.reason else []
        except UnreachableError:
            return [Trouble.REMOVED]
        rights, troubles = rights_in(me), []
        if rights is Rights.OUTSIDER:
            return [Trouble.REMOVED]
        if (
            rights < Rights.ADMIN
            and (await self.api.call("getMe")).get("can_read_all_group_messages") is False
        ):
            troubles.append(Trouble.PRIVACY_MODE)
        if me.get("can_send_messages") is False:
            troubles.append(Trouble.CANNOT_POST)
        return troubles

    async def prepare_room(self, chat: str, room: Room | None, picks: Mapping[str, Pick]) -> Room | None:
        return room

    async def room_is_private(self, chat: str, room: Room, appointed: Collection[str]) -> bool:
        """A bot cannot list a group's members, so it counts them and must be able to name every one."""
        details = await self._ask("getChat", room.channel)
        if any(details.get(sign) for sign in _PUBLIC_SIGNS):
            return False
        admins = {admin.id for admin in await self.staff(chat, room, Rights.ADMIN)}

        async def belongs(user_id: str) -> bool:
            if not await self.can_read_room(chat, room, user_id):
                return False
            return user_id in admins or await self.rights(chat, room, user_id) > Rights.OUTSIDER

        moderators = sum(await asyncio.gather(*map(belongs, {*admins, *appointed})))
        return await self._ask("getChatMemberCount", room.channel) <= moderators + 1

    async def can_read_room(self, chat: str, room: Room, user_id: str) -> bool:
        return await self._standing(room.channel, user_id) > Rights.OUTSIDER

    async def role_is_held(self, chat: str, role: str) -> bool:
        return False

    async def assign_roles(self, chat: str, room: Room, user_id: str, place: Moderator | None) -> None:
        """Telegram has no roles."""

    async def move(self, old_chat: str, new_chat: str) -> None:
        self.moves[old_chat] = new_chat
        await self._host.moved(PLATFORM, old_chat, new_chat)

    async def _standing(self, chat: str, user_id: str) -> Rights:
        try:
            return rights_in(await self._ask("getChatMember", chat, user_id=user_id))
        except BadRequestError as refusal:
            if any(reason in refusal.reason for reason in _NO_SUCH_MEMBER):
                return Rights.OUTSIDER
            raise

    async def _ask(self, method: str, chat: str, **fields: Any) -> Any:
        # A Start link names its chat, and anyone can write one.
        if not re.fullmatch(r"-[1-9][0-9]*", chat):
            raise UnreachableError("that is no group")
        return await self._following(chat, lambda chat: self.api.call(method, chat_id=chat, **fields))

    async def _following[T](self, chat: str, call: Callable[[str], Awaitable[T]]) -> T:
        """Follow a group that has become a supergroup, even if the update that said so was missed."""
        try:
            return await call(chat)
        except MovedError as moved:
            try:
                await self.move(chat, moved.chat)
            except StorageError:
                raise PlatformError("a group's new id could not be stored") from None
            return await call(moved.chat)
