"""Nightlight on one discord.py bot, its own or a host's: the listeners and the slash commands."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from typing import Any

import discord
from discord.ext import commands

from ...core.faults import log_fault
from ...core.ports import Trouble
from . import NAME
from .answers import Answers
from .menu import slash_commands
from .platform import DiscordPlatform
from .reading import Reading
from .servers import shard_of

log = logging.getLogger(__name__)

type Bot = commands.Bot | commands.AutoShardedBot
type Listener = Callable[..., Awaitable[None]]


def serves(bot: Bot, guild_id: int) -> bool:
    """Whether a server belongs to one of a bot's shards, even if the bot is no longer in it."""
    shards = bot.shard_ids if isinstance(bot, commands.AutoShardedBot) else [bot.shard_id or 0]
    return shards is None or shard_of(guild_id, bot.shard_count or 1) in shards


class Connection:
    def __init__(self, platform: DiscordPlatform, bot: Bot, group: str | None = None) -> None:
        self._platform = platform
        self._host = platform.host
        self._bot = bot
        self._reading = Reading(platform, bot)
        self._answers = Answers(platform, bot)
        self.commands = slash_commands(self._host.menu, self._answers.command, group)
        self._busy: set[asyncio.Task[Any]] = set()
        # An AutoShardedBot's `connect` does not say which shard has begun a session.
        sharded = isinstance(bot, commands.AutoShardedBot)
        listeners: dict[str, Listener] = {
            "on_shard_connect" if sharded else "on_connect": self._on_session,
            "on_ready": self._find_removals,
            "on_guild_available": self._on_server,
            "on_guild_join": self._on_server,
            "on_guild_unavailable": self._on_outage,
            "on_guild_remove": self._on_removal,
            "on_message": self._on_message,
            "on_raw_message_edit": self._on_edit,
            "on_thread_update": self._on_thread_update,
            "on_interaction": self._answers.press,
        }
        self._listeners = {event: self._guarded(event, listener) for event, listener in listeners.items()}

    async def open(self) -> None:
        for command in self.commands:
            self._bot.tree.add_command(command)
        for event, listener in self._listeners.items():
            self._bot.add_listener(listener, event)
        self._platform.servers.clients.add(self._bot)
        self._reading.catch_up(list(self._bot.guilds))
        if self._bot.is_ready():
            await self._listeners["on_ready"]()

    async def close(self) -> None:
        for event, listener in self._listeners.items():
            self._bot.remove_listener(listener, event)
        for command in self.commands:
            if self._bot.tree.get_command(command.name) is command:
                self._bot.tree.remove_command(command.name)
        if self._busy:
            _, late = await asyncio.wait(self._busy, timeout=2)
            for task in late:
                task.cancel()
        await self._reading.close()
        self._platform.servers.clients.discard(self._bot)

    def _guarded(self, event: str, listener: Listener) -> Callable[..., Any]:
        """discord.py would log an error with its message, or hand it to a host's handler."""

        async def guarded(*args: Any) -> None:
            task = asyncio.current_task()
            assert task is not None
            self._busy.add(task)
            try:
                await listener(*args)
            except Exception as error:
                log_fault(log, f"handling {event}", error)
            finally:
                self._busy.discard(task)

        return guarded

    async def _on_session(self, shard_id: int | None = None) -> None:
        """A resumed session replays what was missed. A fresh one does not."""
        self._reading.interrupt(one for one in self._bot.guilds if shard_id in (None, one.shard_id))

    async def _on_server(self, guild: discord.Guild) -> None:
        self._reading.catch_up([guild])

    async def _on_outage(self, guild: discord.Guild) -> None:
        self._reading.interrupt([guild])

    async def _on_removal(self, guild: discord.Guild) -> None:
        await self._host.set_present(NAME, str(guild.id), False)

    async def _find_removals(self) -> None:
        """Those that happened while the bot was offline. A server in an outage is still listed."""
        for community in await self._host.communities(NAME):
            guild_id = int(community.chat)
            unlisted = serves(self._bot, guild_id) and self._bot.get_guild(guild_id) is None
            if unlisted and Trouble.REMOVED in await self._platform.diagnose(community.chat):
                await self._host.set_present(NAME, community.chat, False)

    async def _on_message(self, message: discord.Message) -> None:
        if not isinstance(message.channel, discord.DMChannel):
            await self._reading.message(message)
        elif not (message.author.bot or message.is_system() or await self._is_for_the_host(message)):
            await self._answers.private_message(message)

    async def _is_for_the_host(self, message: discord.Message) -> bool:
        return bool(self._bot.all_commands) and (await self._bot.get_context(message)).valid

    async def _on_edit(self, event: discord.RawMessageUpdateEvent) -> None:
        await self._reading.edit(event.message)

    async def _on_thread_update(self, before: discord.Thread, after: discord.Thread) -> None:
        if before.name != after.name:
            await self._reading.renamed(after)
