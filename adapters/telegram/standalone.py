"""Nightlight as a Telegram bot of its own."""

import json
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any

from telegram import Bot
from telegram.error import TelegramError
from telegram.request import HTTPXRequest

from ...core.errors import ConfigError
from ...core.ports import Host
from ..retries import insist
from .api import BotApi, NotFoundError, TokenError
from .intake import Intake
from .menus import set_menus
from .platform import TelegramPlatform
from .polling import Poller

_TOKEN_FIX = "Copy the bot's token from @BotFather (/token) into NIGHTLIGHT_TELEGRAM_TOKEN."
_URL_FIX = "NIGHTLIGHT_TELEGRAM_API_URL must be a Bot API server's root, such as https://api.telegram.org."


@dataclass(frozen=True)
class Account:
    id: int
    username: str
    # With it on, the bot reads only the groups in which it is an admin.
    privacy_mode: bool


async def serve_telegram(host: Host, token: str, *, api_url: str, proxy: str | None = None) -> None:
    """Run until cancelled. Only a setting that the operator must fix ends it, with ConfigError."""
    async with _connect(token, api_url, proxy) as api:
        account = await insist("connecting to Telegram", lambda: _identify(api))
        platform = TelegramPlatform(host, api, account.id, account.username)
        host.attach(platform)
        intake = Intake(host, platform)
        intake.exchanges.aside("setting the command menus", set_menus(api, host.menu))
        try:
            await Poller(host, platform, intake).run()
        except TokenError:
            raise ConfigError(f"Telegram no longer accepts the token. {_TOKEN_FIX}") from None


async def check_token(token: str, *, api_url: str, proxy: str | None = None) -> Account:
    """Disturbs no running bot. ConfigError for a wrong setting, PlatformError if Telegram is out of reach."""
    async with _connect(token, api_url, proxy) as api:
        return await _identify(api)


async def _identify(api: BotApi) -> Account:
    try:
        me = await api.call("getMe")
    except TokenError:
        raise ConfigError(f"Telegram rejects the token. {_TOKEN_FIX}") from None
    except NotFoundError:
        raise ConfigError(f"Telegram knows no such bot. {_TOKEN_FIX} If it is set, {_URL_FIX}") from None
    return Account(me["id"], me.get("username", ""), me.get("can_read_all_group_messages") is False)


@asynccontextmanager
async def _connect(token: str, api_url: str, proxy: str | None) -> AsyncIterator[BotApi]:
    if not re.fullmatch(r"[A-Za-z0-9_:-]+", token):
        raise ConfigError(f"The token holds a space, quote or other stray character. {_TOKEN_FIX}")
    if not re.fullmatch(r"https?://[^\s{}]+", api_url):
        raise ConfigError(_URL_FIX)
    async with _Request(proxy=proxy, connect_timeout=10, write_timeout=10, pool_timeout=10) as request:
        root = api_url.rstrip("/").removesuffix("/bot")
        yield BotApi(Bot(token, base_url=f"{root}/bot", request=request, get_updates_request=request))


class _Request(HTTPXRequest):
    @staticmethod
    def parse_json_payload(payload: bytes) -> dict[str, Any]:
        """The library logs what it cannot parse, and an answer that was cut short holds members' words."""
        try:
            return json.loads(payload.decode(errors="replace"))
        except ValueError:
            raise TelegramError("Invalid server response") from None
