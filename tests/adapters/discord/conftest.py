import asyncio
from contextlib import asynccontextmanager

import discord
import pytest
from nightlight.adapters.discord import platform, reading, session, standalone
from nightlight.bot.service import Service
from nightlight.bot.settings import Settings

from tests.discord_api.server import DiscordServer, eventually
from tests.scenarios.discord import DiscordWorld


@pytest.fixture
def world_kind():
    return DiscordWorld


@pytest.fixture
async def server(monkeypatch):
    """Discord on loopback. A bot in this process is pointed at it, and waits for nothing."""
    async with DiscordServer() as server:
        monkeypatch.setattr(discord.http.Route, "BASE", f"{server.url}/v10")
        gateway = discord.gateway.DiscordWebSocket
        monkeypatch.setattr(gateway, "DEFAULT_GATEWAY", type(gateway.DEFAULT_GATEWAY)(server.gateway.url))
        monkeypatch.setattr(platform, "PACE", 0)
        for module, name in (
            (session, "IDENTIFY_SECONDS"),
            (session, "READY_SECONDS"),
            (session, "RETRY_SECONDS"),
            (reading, "RETRY_SECONDS"),
            (standalone, "RETRY_SECONDS"),
            (standalone, "ROUND_SECONDS"),
        ):
            monkeypatch.setattr(module, name, 0.1)
        yield server


@pytest.fixture
def running(server, tmp_path, detector):
    """`async with running() as service` is the standalone bot, connected to `server`."""

    @asynccontextmanager
    async def running(**options):
        service = Service.open(Settings(data_dir=tmp_path / "data", key_file=tmp_path / "key"), detector)
        serving = asyncio.create_task(
            standalone.serve_discord(service, server.token, api_url=server.url, **options)
        )
        service.start()
        try:
            await eventually(lambda: serving.done() or _is_ready(service))
            assert not serving.done(), serving.exception()
            yield service
        finally:
            await service.stop_sending()
            serving.cancel()
            await asyncio.gather(serving, return_exceptions=True)
            await service.stop()

    return running


def _is_ready(service):
    attached = service.desk.platforms.get("discord")
    return attached and attached.sessions and attached.listening
