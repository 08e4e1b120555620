"""What was written in a server while the bot was away."""

from collections.abc import AsyncIterator, Mapping
from contextlib import suppress
from datetime import timedelta

import discord
from discord.utils import snowflake_time, time_snowflake, utcnow

from ...core.community import Community
from ...core.errors import UnreachableError
from .channels import lineage
from .failures import calling

FARTHEST_BACK = timedelta(days=7)
# The shortest time after which Discord archives a quiet thread.
_ARCHIVED_AFTER = timedelta(hours=1)

# Not a `type` statement, which `isinstance` would refuse.
Readable = discord.TextChannel | discord.VoiceChannel | discord.StageChannel | discord.Thread


async def missed(
    guild: discord.Guild, community: Community, cursors: Mapping[str, str]
) -> AsyncIterator[discord.Message]:
    """Each channel's messages past its cursor, oldest first, and none from before members were told."""
    if community.coverage is None or community.notice_id is None:
        return
    earliest = max(filter(None, (utcnow() - FARTHEST_BACK, guild.me.joined_at)))
    floor = max(int(community.notice_id), time_snowflake(earliest))
    last_heard = max([floor, *map(int, cursors.values())])
    async for channel in _channels(guild, last_heard):
        cursor = max(floor, int(cursors.get(str(channel.id), 0)))
        if (channel.last_message_id or 0) <= cursor or community.policy.leaves_out(lineage(channel)):
            continue
        # One channel that is deleted or forbidden must not stop the others.
        with suppress(UnreachableError), calling():
            async for message in channel.history(limit=None, after=discord.Object(cursor)):
                yield message


async def _channels(guild: discord.Guild, last_heard: int) -> AsyncIterator[Readable]:
    visible = [channel for channel in guild.channels if channel.permissions_for(guild.me).view_channel]
    for channel in (*visible, *guild.threads):
        if isinstance(channel, Readable):
            yield channel
    since = snowflake_time(last_heard)
    if utcnow() - since < _ARCHIVED_AFTER:
        return
    for parent in visible:
        if isinstance(parent, discord.TextChannel | discord.ForumChannel):
            for thread in await _archived_since(parent, last_heard):
                yield thread


async def _archived_since(
    parent: discord.TextChannel | discord.ForumChannel, moment: int
) -> list[discord.Thread]:
    threads: list[discord.Thread] = []
    with suppress(UnreachableError), calling():
        async for thread in parent.archived_threads(limit=None):
            if thread.archive_timestamp < snowflake_time(moment):
                break
            threads.append(thread)
    return threads
