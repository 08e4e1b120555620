"""Nightlight as a guest in someone else's discord.py bot."""

import logging

from ...core.errors import ConfigError, NightlightError
from ...core.faults import log_fault
from ...core.ports import Host
from . import NAME
from .connection import Bot, Connection, serves
from .failures import calling
from .platform import DiscordPlatform

log = logging.getLogger(__name__)

# Under one name, none of our commands can clash with one that the host has or adds later.
GROUP = "nightlight"
_NEEDED = {
    "guilds": "nothing is screened",
    "guild_messages": "nothing is screened",
    "message_content": "nothing is screened; turn it on in the Developer Portal too",
    "dm_messages": "private messages get no crisis lines",
}


class Guest:
    def __init__(self, host: Host, bot: Bot) -> None:
        self._host = host
        self._bot = bot
        self._platform = DiscordPlatform(host, bot, lambda guild_id: serves(bot, guild_id), GROUP)
        self._connection = Connection(self._platform, bot, GROUP)
        self._published = False

    async def arrive(self) -> None:
        if self._bot.tree.get_command(GROUP):
            raise ConfigError(
                f"The bot already has a /{GROUP} command. Rename it, since Nightlight needs that name."
            )
        for intent, loss in _NEEDED.items():
            if not getattr(self._bot.intents, intent):
                log.warning("Set intents.%s = True in the bot. Without that intent, %s.", intent, loss)
        self._host.attach(self._platform)
        await self._connection.open()
        self._bot.add_listener(self._publish, "on_ready")
        await self._publish()

    async def leave(self) -> None:
        """The command stays published: this runs at each shutdown, and servers would lose its settings."""
        self._bot.remove_listener(self._publish, "on_ready")
        await self._connection.close()

    async def _publish(self) -> None:
        """Add our command by itself. A sync would delete whatever the host has yet to put in its tree."""
        bot = self._bot
        if self._published or bot.user is None or bot.application_id is None:
            return
        try:
            await self._host.take_over(NAME)
            with calling(bot):
                for command in self._connection.commands:
                    await bot.http.upsert_global_command(bot.application_id, command.to_dict(bot.tree))  # type: ignore[arg-type]
            self._published = True
        except NightlightError as error:
            log_fault(log, f"publishing /{GROUP}, which the bot's own tree.sync() also does", error)
