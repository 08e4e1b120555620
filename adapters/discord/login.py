"""Signing in with a token, and what Discord then says of the bot."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

import discord
from discord.http import INTERNAL_API_VERSION, Route

from ...core.errors import ConfigError
from .failures import calling

WRONG_TOKEN = (
    "Discord refused NIGHTLIGHT_DISCORD_TOKEN. In the Developer Portal, open your application's Bot page, "
    "press Reset Token and copy the new token; the client secret and the public key will not do."
)
NO_INTENT = (
    "Message Content Intent is off, so nothing is screened; commands still work. Turn it on in the "
    "Developer Portal, on your application's Bot page, and restart."
)
# A longer one comes back as an error, so that the outbox waits instead of a request.
LONGEST_PAUSE = 30
PERMISSIONS = discord.Permissions(
    view_channel=True,
    read_message_history=True,
    send_messages=True,
    embed_links=True,
    attach_files=True,
    pin_messages=True,
    mention_everyone=True,
    manage_channels=True,
    manage_roles=True,
)


@dataclass(frozen=True)
class Account:
    name: str
    # Whether Message Content Intent is on in the Developer Portal.
    reads_messages: bool
    invite_url: str


def intents(*, message_content: bool = True) -> discord.Intents:
    return discord.Intents(
        guilds=True, guild_messages=True, dm_messages=True, message_content=message_content
    )


async def check_token(token: str, *, api_url: str, proxy: str | None = None) -> Account:
    """Raises ConfigError for a wrong token, and PlatformError if Discord cannot be reached."""
    async with signed_in(token, api_url, proxy) as client:
        return account(client)


@asynccontextmanager
async def signed_in(token: str, api_url: str, proxy: str | None) -> AsyncIterator[discord.Client]:
    """A client for requests, which never opens a gateway session."""
    # discord.py has one address for the whole process.
    Route.BASE = f"{api_url.rstrip('/')}/v{INTERNAL_API_VERSION}"
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
    async with discord.Client(intents=intents(), proxy=proxy, max_ratelimit_timeout=LONGEST_PAUSE) as client:
        await sign_in(client, token)
        yield client


async def sign_in(client: discord.Client, token: str) -> None:
    token = token.removeprefix("Bot ").strip()
    if not (token.isascii() and token.isprintable()):
        raise ConfigError(WRONG_TOKEN)
    try:
        with calling(client):
            await client.login(token)
    except discord.LoginFailure:
        raise ConfigError(WRONG_TOKEN) from None


def account(client: discord.Client) -> Account:
    assert client.application_id is not None
    flags = client.application_flags
    return Account(
        str(client.user),
        flags.gateway_message_content or flags.gateway_message_content_limited,
        discord.utils.oauth_url(client.application_id, permissions=PERMISSIONS),
    )
