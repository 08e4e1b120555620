"""Discord as a `Platform`."""

import asyncio
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from weakref import WeakValueDictionary

import discord

from ...core.card import Card
from ...core.chat import Address, Person, Pick, Rights
from ...core.community import Coverage, Moderator, Policy, Room
from ...core.errors import StorageError, UnreachableError
from ...core.ports import Host, Trouble
from . import NAME, channels, rights, rooms
from .acquaintances import Acquaintances
from .failures import calling, is_snowflake, snowflake
from .rendering import Renderer
from .servers import Server, Servers, is_connected

# Discord takes about five messages in five seconds for one channel.
PACE = 1.0


class DiscordPlatform:
    """`serves` says whether a server's shard is this process's."""

    name = NAME
    default_coverage = Coverage.EVERYONE

    def __init__(
        self, host: Host, rest: discord.Client, serves: Callable[[int], bool], group: str | None = None
    ) -> None:
        self.host = host
        self.servers = Servers(rest)
        self.acquaintances = Acquaintances()
        self.renderer = Renderer([entry.name for entry in host.menu], group)
        self.intents = rest.intents
        self._rest = rest
        self._serves = serves
        self._preparing: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    @property
    def listening(self) -> bool:
        return all(client.is_ready() and is_connected(client) for client in self.servers.clients)

    def holds(self, chat: str) -> bool:
        return self._rest.user is not None and is_snowflake(chat) and self._serves(int(chat))

    def pace(self, to: Address) -> float:
        return PACE

    def start_link(self, payload: str) -> None:
        return None

    async def send(self, to: Address, card: Card, key: str) -> str:
        with calling(self._rest):
            sent = await (await self._channel(to)).send(nonce=key, **self.renderer.to_send(card))
        await self._check_ping(to, card)
        return str(sent.id)

    async def edit(self, to: Address, message_id: str, card: Card) -> None:
        with calling(self._rest):
            await (await self._message(to, message_id)).edit(**self.renderer.to_edit(card))

    async def delete(self, to: Address, message_id: str) -> None:
        with calling(self._rest):
            await (await self._message(to, message_id)).delete()

    async def pin(self, to: Address, message_id: str) -> None:
        with calling(self._rest):
            await (await self._message(to, message_id)).pin()

    async def rights(self, chat: str, room: Room | None, user_id: str) -> Rights:
        async with self.servers.open(chat) as server:
            return await rights.rights_of(server, room, await server.member(user_id))

    async def staff(self, chat: str, room: Room | None, least: Rights) -> Sequence[Person]:
        async with self.servers.open(chat) as server:
            channel = room and await server.text_channel(room.channel)
            known = {*self.acquaintances.staff(server.guild), *(rights.invited(channel) if channel else ())}
            members = [await server.member(str(user_id)) for user_id in sorted(known - {server.bot_id})]
            return [
                rights.person(member)
                for member in members
                if member and not member.bot and await rights.rights_of(server, room, member) >= least
            ]

    async def title(self, chat: str) -> str:
        async with self.servers.open(chat) as server:
            return server.guild.name

    async def public_channel(self, chat: str, preferred: str | None) -> str:
        async with self.servers.open(chat, fresh=True) as server:
            return str((await channels.notice_channel(server, preferred)).id)

    async def diagnose(self, chat: str) -> Sequence[Trouble]:
        try:
            async with self.servers.open(chat) as server:
                # Asked of Discord, since an AutoShardedBot keeps a server that it lost between two sessions.
                me, unread = await server.member(str(server.bot_id)), await channels.unread_channels(server)
        except UnreachableError:
            return [Trouble.REMOVED]
        if me is None:
            return [Trouble.REMOVED]
        policy = await self._policy(chat) if unread else Policy()
        found = {
            Trouble.MISSING_INTENT: not self.intents.message_content,
            Trouble.MISSING_UPDATES: not (self.intents.guilds and self.intents.guild_messages),
            Trouble.CANNOT_READ: any(channels.matters(channel, policy) for channel in unread),
            Trouble.CANNOT_MANAGE: not me.guild_permissions.manage_roles,
        }
        return [trouble for trouble, present in found.items() if present]

    async def prepare_room(self, chat: str, room: Room | None, picks: Mapping[str, Pick]) -> Room:
        async with (
            self._preparing.setdefault(chat, asyncio.Lock()),
            self.servers.open(chat, fresh=True) as server,
        ):
            return await rooms.prepare(server, room, picks)

    async def room_is_private(self, chat: str, room: Room, appointed: Collection[str]) -> bool:
        # Never from the cache: a dead connection can go unnoticed for a minute.
        async with self.servers.open(chat, fresh=True) as server:
            team = rights.role_ids(room)
            if not all(rooms.is_team_role(role) for role in server.guild.roles if role.id in team):
                return False
            channel = await _room_channel(server, room)
            if not channel.permissions_for(await server.me()) >= rooms.POSTING:
                raise UnreachableError("the bot may not post cards in the alert channel")
            return await rights.is_private(server, channel, team, appointed)

    async def can_read_room(self, chat: str, room: Room, user_id: str) -> bool:
        async with self.servers.open(chat) as server:
            channel = await _room_channel(server, room)
            # Their message told their roles a moment ago, which saves a request for each member of a raid.
            member = self.acquaintances.just_seen(server.guild.id, user_id) or await server.member(user_id)
            return member is not None and channel.permissions_for(member).view_channel

    async def role_is_held(self, chat: str, role: str) -> bool:
        async with self.servers.open(chat) as server:
            counts = await server.guild.role_member_counts()
        return any(count for one, count in counts.items() if str(one.id) == role)

    async def assign_roles(self, chat: str, room: Room, user_id: str, place: Moderator | None) -> None:
        self.acquaintances.forget_roles(snowflake(chat), user_id)
        async with self.servers.open(chat, fresh=True) as server:
            await rooms.assign(server, room, user_id, place)

    async def _channel(self, to: Address) -> discord.DMChannel | discord.PartialMessageable:
        if to.private:
            return await self._rest.create_dm(discord.Object(snowflake(to.id)))
        return self._rest.get_partial_messageable(snowflake(to.id))

    async def _message(self, to: Address, message_id: str) -> discord.PartialMessage:
        return (await self._channel(to)).get_partial_message(snowflake(message_id))

    async def _policy(self, chat: str) -> Policy:
        return next((one.policy for one in await self.host.communities(NAME) if one.chat == chat), Policy())

    async def _check_ping(self, to: Address, card: Card) -> None:
        """Discord shows a mention that notifies nobody just like one that does."""
        channel = self.servers.cached_channel(int(to.id)) if card.ping else None
        if channel is None:
            return
        guild = channel.guild
        if not all(rooms.can_ping(channel, guild.me, guild.get_role(int(role))) for role in card.ping):
            with suppress(StorageError):
                await self.host.report(NAME, str(guild.id), Trouble.CANNOT_PING)


async def _room_channel(server: Server, room: Room) -> discord.TextChannel:
    channel = await server.text_channel(room.channel)
    if channel is None:
        raise UnreachableError("the bot cannot see the alert channel")
    return channel
