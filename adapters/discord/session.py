"""One shard's gateway session in the standalone bot."""

import asyncio
import logging
import time

import discord
from discord.ext import commands

from ...core.errors import ConfigError, PlatformError
from ...core.faults import log_fault
from .connection import Connection
from .failures import calling
from .login import LONGEST_PAUSE, NO_INTENT, WRONG_TOKEN, intents, sign_in
from .platform import DiscordPlatform

log = logging.getLogger(__name__)

RETRY_SECONDS = 5.0
IDENTIFY_SECONDS = 5.0
# How long a session waits for more of its servers before it counts as ready.
READY_SECONDS = 2.0
_FATAL = {
    4004: WRONG_TOKEN,
    4011: "Discord needs more shards for this many servers. Raise or unset NIGHTLIGHT_DISCORD_SHARDS.",
}


class Turnstile:
    """Discord lets `lanes` sessions begin every five seconds."""

    def __init__(self, lanes: int) -> None:
        self._free_at = [0.0] * lanes

    async def wait(self, shard: int) -> None:
        now, lane = time.monotonic(), shard % len(self._free_at)
        turn = max(now, self._free_at[lane])
        self._free_at[lane] = turn + IDENTIFY_SECONDS
        await asyncio.sleep(turn - now)


class ShardBot(commands.Bot):
    """It keeps no messages and no members, and has no prefix commands."""

    def __init__(
        self, shard: int, count: int, wanted: discord.Intents, turnstile: Turnstile, proxy: str | None
    ) -> None:
        super().__init__(
            commands.when_mentioned,
            help_command=None,
            intents=wanted,
            shard_id=shard,
            shard_count=count,
            proxy=proxy,
            max_messages=None,
            max_ratelimit_timeout=LONGEST_PAUSE,
            guild_ready_timeout=READY_SECONDS,
        )
        self._turnstile = turnstile

    async def before_identify_hook(self, shard_id: int | None, *, initial: bool = False) -> None:
        await self._turnstile.wait(shard_id or 0)

    async def on_message(self, message: discord.Message, /) -> None:
        pass


async def run_shard(
    platform: DiscordPlatform, token: str, shard: int, count: int, turnstile: Turnstile, proxy: str | None
) -> None:
    """Stay connected until cancelled. Raises only what the operator must fix."""
    while True:
        try:
            await _connect(platform, ShardBot(shard, count, platform.intents, turnstile, proxy), token)
        except discord.PrivilegedIntentsRequired:
            log.warning(NO_INTENT)
            platform.intents = intents(message_content=False)
            continue
        except ConfigError:
            raise
        except Exception as error:
            if isinstance(error, discord.ConnectionClosed) and error.code in _FATAL:
                raise ConfigError(_FATAL[error.code]) from None
            log_fault(log, f"connecting shard {shard} to Discord", error)
        await asyncio.sleep(RETRY_SECONDS)


async def _connect(platform: DiscordPlatform, bot: ShardBot, token: str) -> None:
    connection = Connection(platform, bot)
    async with bot:
        await sign_in(bot, token)
        await connection.open()
        chores = [asyncio.create_task(chore(bot)) for chore in (_publish_commands, _log_readiness)]
        try:
            await bot.connect()
        finally:
            for chore in chores:
                chore.cancel()
            await connection.close()


async def _log_readiness(bot: ShardBot) -> None:
    await bot.wait_until_ready()
    log.info("Connected to Discord: shard %s of %s.", bot.shard_id, bot.shard_count)


async def _publish_commands(bot: ShardBot) -> None:
    """Shard 0 does it for all. Messages are read meanwhile, however long it takes."""
    wait = RETRY_SECONDS
    while bot.shard_id == 0:
        try:
            with calling(bot):
                await bot.tree.sync()
            return
        except PlatformError as error:
            log_fault(log, "publishing the slash commands", error)
        await asyncio.sleep(wait := min(2 * wait, 600))
