"""The alert channel and its three roles."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

import discord

from ...core.chat import Pick
from ...core.community import Moderator, Room
from ...core.errors import UnreachableError
from .rights import is_private, moderates, role_ids
from .servers import Server

# What a failed set-up has already made is found again by these names.
CHANNEL_NAME = "nightlight-alerts"
ROLE_NAMES = ("Nightlight moderator", "Nightlight on duty", "Nightlight backup")

POSTING = discord.Permissions(view_channel=True, send_messages=True, embed_links=True, attach_files=True)
_READING = discord.Permissions(view_channel=True, read_message_history=True, send_messages=True)
_REASON = "Nightlight's alert channel and team"


async def prepare(server: Server, old: Room | None, picks: Mapping[str, Pick]) -> Room:
    """A pick that will not do is returned untouched, for the check of the room to refuse."""
    guild, me, old = server.guild, await server.me(), old or Room("")
    picked = {name: pick.id for name, pick in picks.items()}
    wanted = (old.moderator_role, picked.get("duty", old.duty_role), picked.get("backup", old.backup_role))
    roles = [await _role(guild, me, role_id, name) for role_id, name in zip(wanted, ROLE_NAMES, strict=True)]
    if None in roles[1:]:
        raise UnreachableError("the bot may not create roles")
    team = [role for role in roles if role]
    room = Room(picked.get("channel", old.channel), *(str(role.id) if role else None for role in roles))
    if not all(map(is_team_role, team)):
        return room
    ours = role_ids(room) | role_ids(old) | {role.id for role in guild.roles if role.name in ROLE_NAMES}
    if "channel" in picked:
        channel = await _first_private(server, [room.channel], ours)
        if channel is None:
            return room
    else:
        named = [str(one.id) for one in await server.channels() if one.name == CHANNEL_NAME]
        channel = await _first_private(server, [room.channel, *named], ours)
    channel = channel or await _create_channel(guild, me, team)
    await _admit(channel, me, team, ours - role_ids(room))
    return replace(room, channel=str(channel.id))


def is_team_role(role: discord.Role) -> bool:
    """False for @everyone, and for a role such as Server Booster that comes without an admin's say."""
    return not (role.is_default() or role.managed)


def can_ping(channel: discord.TextChannel, me: discord.Member, role: discord.Role | None) -> bool:
    return role is not None and (role.mentionable or channel.permissions_for(me).mention_everyone)


async def assign(server: Server, room: Room, user_id: str, place: Moderator | None) -> None:
    member = await server.member(user_id)
    if member is None:
        return
    # One role may have been picked for both duties.
    held: dict[str | None, bool] = {room.moderator_role: place is not None}
    for role_id, holds in (
        (room.duty_role, place and place.on_duty),
        (room.backup_role, place and place.backup),
    ):
        held[role_id] = held.get(role_id) or bool(holds)
    refused = False
    for role_id, holds in held.items():
        role = server.guild.get_role(int(role_id or 0))
        if role_id is None or holds == bool(role and member.get_role(role.id)):
            continue
        # Going on or off duty must never hand out or take away a server's powers.
        if role is None or _is_powerful(role):
            refused = True
        else:
            await (member.add_roles if holds else member.remove_roles)(role, reason=_REASON)
    if refused:
        raise UnreachableError("a role of the team is gone or carries permissions")


def _is_powerful(role: discord.Role) -> bool:
    extra = role.permissions & ~role.guild.default_role.permissions
    return moderates(extra) or bool(extra.value & discord.Permissions.elevated().value)


async def _role(
    guild: discord.Guild, me: discord.Member, role_id: str | None, name: str
) -> discord.Role | None:
    found = guild.get_role(int(role_id or 0)) or discord.utils.get(guild.roles, name=name, managed=False)
    if found or not me.guild_permissions.manage_roles:
        return found
    return await guild.create_role(name=name, permissions=discord.Permissions.none(), reason=_REASON)


async def _first_private(server: Server, ids: list[str], team_roles: set[int]) -> discord.TextChannel | None:
    for channel_id in filter(None, ids):
        channel = await server.text_channel(channel_id)
        if channel and await is_private(server, channel, team_roles):
            return channel
    return None


async def _create_channel(
    guild: discord.Guild, me: discord.Member, team: list[discord.Role]
) -> discord.TextChannel:
    overwrites = {
        guild.default_role: discord.PermissionOverwrite(view_channel=False),
        me: _allowing(POSTING | _READING, me),
        **{role: _allowing(_READING, me) for role in team},
    }
    return await guild.create_text_channel(CHANNEL_NAME, overwrites=overwrites, reason=_REASON)


async def _admit(
    channel: discord.TextChannel, me: discord.Member, team: list[discord.Role], former: set[int]
) -> None:
    """Let the team read and be pinged, and shut out the roles that it no longer uses."""
    for role in team:
        if not channel.permissions_for(role).view_channel:
            await channel.set_permissions(role, overwrite=_allowing(_READING, me), reason=_REASON)
    for role in team[-2:]:
        # Only as a last resort, since any member can then ping it.
        if not can_ping(channel, me, role):
            with suppress(discord.Forbidden):
                await role.edit(mentionable=True, reason=_REASON)
    for role in channel.changed_roles:
        if role.id in former and not moderates(role.permissions):
            await channel.set_permissions(role, overwrite=None, reason=_REASON)


def _allowing(permissions: discord.Permissions, me: discord.Member) -> discord.PermissionOverwrite:
    """Discord lets a bot grant only what it has itself."""
    return discord.PermissionOverwrite.from_pair(
        permissions & me.guild_permissions, discord.Permissions.none()
    )
