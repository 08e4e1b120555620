"""Nightlight as a Discord bot of its own."""

import asyncio
import logging
import random
import re
from collections.abc import Callable, Coroutine
from functools import partial
from typing import Any

import discord
import yarl
from discord.gateway import DiscordWebSocket

from ...core.errors import PlatformError, StorageError
from ...core.faults import log_fault
from ...core.ports import Host
from . import NAME
from .failures import calling
from .login import account, signed_in
from .platform import DiscordPlatform
from .servers import shard_of
from .session import RETRY_SECONDS, Turnstile, run_shard
from .shards import Shards

log = logging.getLogger(__name__)

ROUND_SECONDS = 3.0

type Sessions = dict[int, asyncio.Task[None]]


class _Standalone(DiscordPlatform):
    def __init__(self, host: Host, rest: discord.Client, shard_count: int) -> None:
        super().__init__(host, rest, lambda guild_id: shard_of(guild_id, shard_count) in self.sessions)
        self.sessions: Sessions = {}

    @property
    def listening(self) -> bool:
        # A session that cannot even sign in has no client.
        return super().listening and len(self.servers.clients) >= len(self.sessions)


async def serve_discord(
    host: Host, token: str, *, api_url: str, shard_count: int | None = None, proxy: str | None = None
) -> None:
    """Serve until cancelled. Without `shard_count`, Discord's recommendation is used."""
    logging.getLogger("discord.http").addFilter(_without_ids)
    while True:
        try:
            async with signed_in(token, api_url, proxy) as rest:
                await _serve(host, rest, token, shard_count, proxy)
        except PlatformError as error:
            log_fault(log, "signing in to Discord", error)
        await asyncio.sleep(RETRY_SECONDS)


async def _serve(
    host: Host, rest: discord.Client, token: str, shard_count: int | None, proxy: str | None
) -> None:
    with calling(rest):
        recommended, gateway, limits = await rest.http.get_bot_gateway()
    DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(gateway)
    count = shard_count or recommended
    platform = _Standalone(host, rest, count)
    sessions = platform.sessions
    host.attach(platform)
    signed = account(rest)
    log.info("Signed in to Discord as %s. To add it to a server, open %s", signed.name, signed.invite_url)
    run = partial(
        run_shard, platform, token, count=count, turnstile=Turnstile(limits["max_concurrency"]), proxy=proxy
    )
    try:
        await _keep_share(host, Shards(host, count), sessions, run)
    finally:
        await asyncio.gather(*(_end(session) for session in sessions.values()))


async def _keep_share(
    host: Host, shards: Shards, sessions: Sessions, run: Callable[[int], Coroutine[Any, Any, None]]
) -> None:
    standing_by = False
    while True:
        try:
            await _adjust(host, shards, sessions, run)
        except StorageError as error:
            # The sessions go on: crisis lines need no database, and messages wait for it.
            log_fault(log, "confirming this process's shards", error)
        if not sessions and not standing_by:
            log.info("Standing by: other processes hold Discord's shards.")
        standing_by = not sessions
        # Uneven, so that two processes do not keep asking at the same moment.
        await asyncio.sleep(ROUND_SECONDS * random.uniform(0.5, 1))
        for session in sessions.values():
            if session.done():
                session.result()


async def _adjust(
    host: Host, shards: Shards, sessions: Sessions, run: Callable[[int], Coroutine[Any, Any, None]]
) -> None:
    share = await shards.share()
    ours = {shard for shard in sorted(share) if await shards.take(shard)}
    for shard in sessions.keys() - ours:
        log.info("Leaving shard %d to another process.", shard)
        await _end(sessions.pop(shard))
    for shard in set(range(shards.count)) - ours:
        await shards.release(shard)
    if new := sorted(ours - sessions.keys()):
        sessions |= {shard: asyncio.create_task(run(shard)) for shard in new}
        await host.take_over(NAME)


async def _end(session: asyncio.Task[None]) -> None:
    session.cancel()
    await asyncio.wait([session])


def _without_ids(record: logging.LogRecord) -> bool:
    """discord.py logs the address of a request that was rate limited, and that can hold a member's id."""
    record.msg, record.args = re.sub(r"\d{15,}", "[id]", record.getMessage()), ()
    return True
