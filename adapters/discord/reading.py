"""Reading one client's servers without a gap: live messages, edits, and history after a fresh session."""

import asyncio
import logging
from collections.abc import Iterable
from contextlib import suppress
from datetime import timedelta
from itertools import count

import discord

from ...core.community import Community
from ...core.errors import NightlightError, PlatformError
from ...core.faults import log_fault
from ...core.ports import Trouble
from . import NAME, history
from .authors import Authors
from .failures import calling
from .intake import BATCH, MOST_WAITING, Cursor, Intake
from .messages import is_forum_post, to_message
from .platform import DiscordPlatform

log = logging.getLogger(__name__)

RETRY_SECONDS = 10.0
SERVERS_AT_ONCE = 4
# Longer than any delay that a resumed session can add.
_RECENT_EDIT = timedelta(hours=1)


class Reading:
    def __init__(self, platform: DiscordPlatform, client: discord.Client) -> None:
        self._platform = platform
        self._host = platform.host
        self._client = client
        self._intake = Intake(self._host)
        self._authors = Authors()
        # A server's cursors stand still from the opening of a gap until that very gap has been read.
        self._gaps: dict[int, int] = {}
        self._gap_numbers = count()
        self._due: set[int] = set()
        self._catching_up: asyncio.Task[None] | None = None

    async def message(self, message: discord.Message, *, edit: bool = False) -> None:
        if message.guild is None:
            return
        await self._complete(message, message.guild)
        if len(self._intake) >= MOST_WAITING:
            # The database has been down for long. Discord keeps the message better than our memory would.
            self.catch_up([message.guild])
        else:
            self._platform.acquaintances.meet(message.author)
            self._add(message, moves_cursor=not edit and message.guild.id not in self._gaps)

    async def edit(self, message: discord.Message) -> None:
        """A pin or a link preview comes as an edit too, but leaves the time of editing as it was."""
        if message.edited_at and discord.utils.utcnow() - message.edited_at < _RECENT_EDIT:
            await self.message(message, edit=True)

    async def renamed(self, thread: discord.Thread) -> None:
        if is_forum_post(thread):
            with suppress(PlatformError), calling(self._client):
                await self.message(await thread.fetch_message(thread.id), edit=True)

    def interrupt(self, guilds: Iterable[discord.Guild]) -> None:
        """Messages of these servers may have been missed."""
        self._gaps |= {guild.id: next(self._gap_numbers) for guild in guilds}

    def catch_up(self, guilds: list[discord.Guild]) -> None:
        self.interrupt(guilds)
        self._due |= {guild.id for guild in guilds}
        if self._due and (self._catching_up is None or self._catching_up.done()):
            self._catching_up = asyncio.create_task(self._catch_up_on_all())

    async def close(self) -> None:
        if self._catching_up:
            self._catching_up.cancel()
            await asyncio.gather(self._catching_up, return_exceptions=True)
        await self._intake.close()

    async def _complete(self, message: discord.Message, guild: discord.Guild) -> None:
        """Ask for what Discord left out. If it will not say, the message is read as it is."""
        origin = message.reference if message.message_snapshots else None
        if isinstance(message.channel, discord.PartialMessageable):
            # Without its parent, a thread would ignore its channel's settings.
            with suppress(PlatformError, discord.InvalidData), calling(self._client):
                fetched = await guild.fetch_channel(message.channel.id)
                message.channel = fetched if isinstance(fetched, history.Readable) else message.channel
        if origin and origin.guild_id == guild.id and not self._authors.writer_of(origin.message_id):
            # A forward names no author, who may have opted out.
            with suppress(PlatformError), calling(self._client):
                channel = self._client.get_partial_messageable(origin.channel_id)
                self._authors.source(await channel.fetch_message(origin.message_id or 0))

    def _add(self, message: discord.Message, moves_cursor: bool) -> None:
        assert message.guild is not None
        cursor = Cursor(str(message.guild.id), message.channel.id, message.id)
        self._intake.add(to_message(message, self._authors), cursor if moves_cursor else None)

    async def _catch_up_on_all(self) -> None:
        turns = asyncio.Semaphore(SERVERS_AT_ONCE)
        while self._due:
            gaps = {guild_id: self._gaps[guild_id] for guild_id in self._due}
            self._due = set()
            try:
                for guild_id in gaps:
                    await self._host.set_present(NAME, str(guild_id), bool(self._client.get_guild(guild_id)))
                known = {one.chat: one for one in await self._host.communities(NAME)}
                trips = (self._read_gap(one, gap, known.get(str(one)), turns) for one, gap in gaps.items())
                failed = [
                    one for one, read in zip(gaps, await asyncio.gather(*trips), strict=True) if not read
                ]
            except NightlightError as error:
                log_fault(log, "looking up the servers to catch up on", error)
                failed = list(gaps)
            if failed:
                self._due.update(failed)
                await asyncio.sleep(RETRY_SECONDS)

    async def _read_gap(
        self, guild_id: int, gap: int, community: Community | None, turns: asyncio.Semaphore
    ) -> bool:
        guild = self._client.get_guild(guild_id)
        if guild is None or guild.unavailable:
            return True
        try:
            if not self._platform.intents.message_content:
                # The gap stays open, so that these messages are read once the intent is on.
                await self._host.report(NAME, str(guild_id), Trouble.MISSING_INTENT)
                return True
            if community:
                async with turns:
                    await self._read_history(guild, community)
        except Exception as error:
            log_fault(log, "catching up on a server", error)
            return False
        if self._gaps.get(guild_id) == gap:
            del self._gaps[guild_id]
        return True

    async def _read_history(self, guild: discord.Guild, community: Community) -> None:
        cursors = await self._host.cursors(NAME, community.chat)
        with calling(self._client):
            async for message in history.missed(guild, community, cursors):
                await self._complete(message, guild)
                self._add(message, moves_cursor=True)
                # Old messages must not make new ones wait.
                while len(self._intake) > 2 * BATCH:  # noqa: ASYNC110
                    await asyncio.sleep(0.05)
