"""Members who have been seen. Without the members intent, Discord lists none."""

import time
from collections import OrderedDict

import discord

from .rights import moderates
from .rooms import ROLE_NAMES

FRESH_SECONDS = 60.0
MOST_RECENT = 5000
MOST_STAFF = 30


class Acquaintances:
    def __init__(self) -> None:
        self._recent: OrderedDict[tuple[int, str], tuple[float, discord.Member]] = OrderedDict()
        self._staff: dict[int, dict[int, None]] = {}

    def meet(self, member: discord.User | discord.Member) -> None:
        """Note a member as a message or an interaction has just described them."""
        if not isinstance(member, discord.Member) or member.bot or member.guild.unavailable:
            return
        now, key = time.monotonic(), (member.guild.id, str(member.id))
        self._recent[key] = (now, member)
        self._recent.move_to_end(key)
        while len(self._recent) > MOST_RECENT or now - next(iter(self._recent.values()))[0] > FRESH_SECONDS:
            self._recent.popitem(last=False)
        staff = self._staff.setdefault(member.guild.id, {})
        staff.pop(member.id, None)
        if may_be_staff(member):
            staff[member.id] = None
            if len(staff) > MOST_STAFF:
                del staff[next(iter(staff))]

    def just_seen(self, guild_id: int, user_id: str) -> discord.Member | None:
        seen_at, member = self._recent.get((guild_id, user_id), (0.0, None))
        return member if time.monotonic() - seen_at <= FRESH_SECONDS else None

    def forget_roles(self, guild_id: int, user_id: str) -> None:
        self._recent.pop((guild_id, user_id), None)

    def staff(self, guild: discord.Guild) -> list[int]:
        """Ids to ask Discord about: the owner, those seen with powers, and any that a host bot has cached."""
        cached = [member.id for member in guild.members if not member.bot and may_be_staff(member)]
        return [*filter(None, [guild.owner_id]), *self._staff.get(guild.id, ()), *cached[:MOST_STAFF]]


def may_be_staff(member: discord.Member) -> bool:
    return moderates(member.guild_permissions) or any(role.name in ROLE_NAMES for role in member.roles)
