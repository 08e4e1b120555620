"""Telegram as a Platform, on a connection that another bot owns."""

import logging
from collections.abc import Sequence

from ...core.card import Card
from ...core.errors import PlatformError
from ...core.ports import Host, Trouble
from .api import BotApi
from .events import PLATFORM, UPDATE_TYPES
from .platform import TelegramPlatform
from .sharing import AnyApplication, renamed

log = logging.getLogger(__name__)

# Without it, the hourly health check still notices a removal.
_NICE_TO_HAVE = "my_chat_member"


class GuestPlatform(TelegramPlatform):
    def __init__(self, host: Host, application: AnyApplication) -> None:
        super().__init__(host, BotApi(application.bot), application.bot.id, application.bot.username)
        self.holding = True
        self._application = application
        self._commands = [entry.name for entry in host.menu]

    @property
    def listening(self) -> bool:
        return True

    def worded(self, card: Card) -> Card:
        return renamed(self._application, card, self._commands)

    async def diagnose(self, chat: str) -> Sequence[Trouble]:
        troubles = await super().diagnose(chat)
        return [*troubles, Trouble.MISSING_UPDATES] if await self._missing_updates() else troubles

    async def report_missing_updates(self) -> None:
        """In the log too: without messages, not even /setup arrives to be answered."""
        if missing := ", ".join(await self._missing_updates()):
            log.error("Nightlight is missing messages or presses. Add to allowed_updates: %s.", missing)
            for community in await self._host.communities(PLATFORM):
                await self._host.report(PLATFORM, community.chat, Trouble.MISSING_UPDATES, f"({missing})")

    async def _missing_updates(self) -> list[str]:
        """Telegram keeps one list for webhooks and polling alike. None at all includes what we need."""
        try:
            allowed = (await self.api.call("getWebhookInfo")).get("allowed_updates")
        except PlatformError:
            return []
        return [kind for kind in UPDATE_TYPES if allowed and kind not in (*allowed, _NICE_TO_HAVE)]
