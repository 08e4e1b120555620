"""Which of a server's channels its members see, and which of those the bot cannot."""

import discord
from discord.abc import GuildChannel

from ...core.community import Policy
from ...core.errors import UnreachableError
from .rights import moderates, ordinary_readers, role_ids
from .rooms import ROLE_NAMES
from .servers import Server

# Discord's name for a channel whose details it keeps from the bot.
HIDDEN = "___hidden___"


async def notice_channel(server: Server, preferred: str | None) -> discord.TextChannel:
    """Best is one that newcomers and established members both see."""
    guild, me = server.guild, await server.me()
    postable = [
        channel
        for channel in await server.channels()
        if isinstance(channel, discord.TextChannel) and channel.permissions_for(me).send_messages
    ]
    postable.sort(
        key=lambda channel: (str(channel.id) != preferred, channel.nsfw, channel.position, channel.id)
    )
    majority = await _role_of_most(guild)
    for audience in ((majority, guild.default_role), (majority,)):
        for channel in postable:
            if all(channel.permissions_for(role).view_channel for role in audience):
                return channel
    raise UnreachableError("the bot can post nowhere that members read")


async def unread_channels(server: Server) -> list[GuildChannel]:
    me = await server.me()
    reading = discord.Permissions(view_channel=True, read_message_history=True)
    return [
        channel
        for channel in await server.channels()
        if isinstance(channel, discord.TextChannel | discord.ForumChannel)
        and not channel.permissions_for(me) >= reading
    ]


def matters(channel: GuildChannel, policy: Policy) -> bool:
    """Whether a channel ought to be screened."""
    if policy.leaves_out(lineage(channel)):
        return False
    return channel.name == HIDDEN or bool(ordinary_readers(channel, role_ids(policy.room)))


def lineage(channel: discord.abc.Snowflake) -> tuple[str, ...]:
    """The ids of a thread, its channel and its category."""
    parent = channel.parent if isinstance(channel, discord.Thread) else channel
    ids = (channel.id, getattr(channel, "parent_id", None), getattr(parent, "category_id", None))
    return tuple(str(one) for one in ids if one)


def place_name(channel: object) -> str:
    if isinstance(channel, discord.Thread):
        # A thread's title is a member's own words, which only Show may reveal.
        return f"{place_name(channel.parent)} 🧵".strip()
    return f"#{channel.name}" if isinstance(channel, GuildChannel) else ""


async def _role_of_most(guild: discord.Guild) -> discord.Role:
    """Many servers show @everyone only a gate, and the rest to a role that nearly all members have."""
    counts = await guild.role_member_counts()
    ordinary = [
        (count, role)
        for role, count in counts.items()
        if isinstance(role, discord.Role)
        and not (role.managed or moderates(role.permissions) or role.name in ROLE_NAMES)
    ]
    count, role = max(ordinary, default=(0, guild.default_role))
    return (
        role
        if 2 * count > (guild.approximate_member_count or guild.member_count or 0)
        else guild.default_role
    )
