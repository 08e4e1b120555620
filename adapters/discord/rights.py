"""Who is what in a server, and who can read its alert channel."""

from collections.abc import Collection

import discord

from ...core.chat import Person, Rights
from ...core.community import Room
from .servers import Server

_MODERATION = discord.Permissions(
    administrator=True,
    manage_guild=True,
    manage_messages=True,
    moderate_members=True,
    kick_members=True,
    ban_members=True,
)


def person(user: discord.User | discord.Member) -> Person:
    return Person(str(user.id), user.display_name, f"@{user.name}", f"https://discord.com/users/{user.id}")


def moderates(permissions: discord.Permissions) -> bool:
    return bool(permissions.value & _MODERATION.value)


def role_ids(room: Room | None) -> set[int]:
    roles = (room.moderator_role, room.duty_role, room.backup_role) if room else ()
    return {int(role) for role in roles if role}


async def rights_of(server: Server, room: Room | None, member: discord.Member | None) -> Rights:
    if member is None:
        return Rights.OUTSIDER
    if member.guild_permissions.manage_guild:
        return Rights.ADMIN
    if any(member.get_role(role) for role in role_ids(room)):
        return Rights.MODERATOR
    if room and moderates(member.guild_permissions):
        channel = await server.text_channel(room.channel)
        if channel and channel.permissions_for(member).view_channel:
            return Rights.MODERATOR
    return Rights.MEMBER


def ordinary_readers(channel: discord.abc.GuildChannel, team_roles: Collection[int]) -> list[discord.Role]:
    """The roles that let someone who is no moderator see a channel.

    Whatever several roles allow together, one of them allows alone, so each is tried by itself.
    """
    return [
        role
        for role in channel.guild.roles
        if channel.permissions_for(role).view_channel
        and (
            role.is_default()
            or not (role.id in team_roles or role.is_bot_managed() or moderates(role.permissions))
        )
    ]


async def is_private(
    server: Server, channel: discord.TextChannel, team_roles: Collection[int], appointed: Collection[str] = ()
) -> bool:
    if ordinary_readers(channel, team_roles):
        return False
    for user_id in invited(channel):
        if user_id == server.bot_id or str(user_id) in appointed:
            continue
        member = await server.member(str(user_id))
        on_team = member and any(member.get_role(role) for role in team_roles)
        if member and not (on_team or member.bot or moderates(member.guild_permissions)):
            return False
    return True


def invited(channel: discord.TextChannel) -> list[int]:
    """The members whom a channel lets in by name."""
    return [
        target.id
        for target, overwrite in channel.overwrites.items()
        if overwrite.view_channel and getattr(target, "type", type(target)) is not discord.Role
    ]
