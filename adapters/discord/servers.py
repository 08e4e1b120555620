"""Looking at a server, whether or not this process is connected to its shard."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass

import discord
from discord.abc import GuildChannel

from ...core.errors import UnreachableError
from .failures import UNKNOWN_MEMBER, calling, is_snowflake, snowflake


def shard_of(guild_id: int, shard_count: int) -> int:
    return (guild_id >> 22) % shard_count


@dataclass
class Server:
    guild: discord.Guild
    bot_id: int
    # Whether a live gateway session keeps `guild` and its channels up to date.
    cached: bool
    _me: discord.Member | None = None

    async def me(self) -> discord.Member:
        if self._me is None:
            self._me = self.guild.me if self.cached else await self.guild.fetch_member(self.bot_id)
        return self._me

    async def member(self, user_id: str) -> discord.Member | None:
        """Always from Discord: without the members intent, no event tells of a lost role."""
        try:
            return await self.guild.fetch_member(int(user_id)) if is_snowflake(user_id) else None
        except discord.NotFound as error:
            if error.code in UNKNOWN_MEMBER:
                return None
            raise

    async def channels(self) -> Sequence[GuildChannel]:
        return self.guild.channels if self.cached else await self.guild.fetch_channels()

    async def text_channel(self, channel_id: str) -> discord.TextChannel | None:
        """None if it is gone, of another kind, or hidden from the bot."""
        found = self.guild.get_channel(snowflake(channel_id))
        if found is None:
            with suppress(UnreachableError, discord.InvalidData), calling():
                found = await self.guild.fetch_channel(int(channel_id))
        # A hidden channel comes with made-up overwrites, which say nothing of who reads it.
        if isinstance(found, discord.TextChannel) and found.permissions_for(await self.me()).view_channel:
            return found
        return None


class Servers:
    """`rest` makes the requests. The `clients` have gateway sessions; in a plugin it is one of them."""

    def __init__(self, rest: discord.Client) -> None:
        self.rest = rest
        self.clients: set[discord.Client] = set()

    @asynccontextmanager
    async def open(self, chat: str, *, fresh: bool = False) -> AsyncIterator[Server]:
        """Private messages all arrive on shard 0, so any process may be asked about any server."""
        assert self.rest.user is not None
        guild_id = snowflake(chat)
        live = None if fresh else next((one for one in self.clients if _follows(one, guild_id)), None)
        with calling(live or self.rest):
            guild = (live and live.get_guild(guild_id)) or await self.rest.fetch_guild(guild_id)
            yield Server(guild, self.rest.user.id, cached=live is not None)

    def cached_channel(self, channel_id: int) -> discord.TextChannel | None:
        found = (client.get_channel(channel_id) for client in self.clients)
        return next((channel for channel in found if isinstance(channel, discord.TextChannel)), None)


def _follows(client: discord.Client, guild_id: int) -> bool:
    guild = client.get_guild(guild_id)
    return bool(guild and not guild.unavailable and guild.me and is_connected(client))


def is_connected(client: discord.Client) -> bool:
    if isinstance(client, discord.AutoShardedClient):
        return not any(shard.is_closed() for shard in client.shards.values())
    return client.ws is not None and client.ws.open
