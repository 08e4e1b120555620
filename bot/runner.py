"""Running Nightlight as a bot of its own, on every platform that has a token."""

import asyncio
import gc
import logging
import signal
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any

from ..core.errors import ConfigError
from .logs import start_logging
from .monitor.server import monitoring
from .service import Service
from .settings import Settings

log = logging.getLogger(__name__)

NO_TOKEN = (
    "No bot token is set. Put NIGHTLIGHT_TELEGRAM_TOKEN or NIGHTLIGHT_DISCORD_TOKEN in the "
    "environment or in a .env file. To try it without one, run `nightlight demo`."
)


def run(settings: Settings) -> None:
    if settings.telegram_token is None and settings.discord_token is None:
        raise ConfigError(NO_TOKEN)
    start_logging(settings)
    service = Service.open(settings)
    if service.desk.detector.encoder_problem and settings.encoder:
        log.warning("Running without the sentence encoder. %s", service.desk.detector.encoder_problem)
    with suppress(asyncio.CancelledError, KeyboardInterrupt):
        asyncio.run(_serve_monitored(service, settings))


async def _serve_monitored(service: Service, settings: Settings) -> None:
    tokens = {"telegram": settings.telegram_token, "discord": settings.discord_token}
    async with monitoring(service.desk, [name for name, token in tokens.items() if token]):
        await _serve(service, settings)


async def _serve(service: Service, settings: Settings) -> None:
    connections = [asyncio.create_task(connection) for connection in _connections(service, settings)]
    main = asyncio.current_task()
    assert main is not None
    with suppress(NotImplementedError):  # Windows has no such signal.
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, main.cancel)
    # What is loaded by now stays for good, and going through it at each full collection would stall chat.
    gc.freeze()
    service.start()
    try:
        # A connection returns only by failing for good. Going on with the other would hide that.
        done, _ = await asyncio.wait(connections, return_when=asyncio.FIRST_COMPLETED)
        for connection in done:
            connection.result()
    finally:
        log.info("Stopping.")
        await service.stop_sending()
        for connection in connections:
            connection.cancel()
        await asyncio.gather(*connections, return_exceptions=True)
        await service.stop()


def _connections(service: Service, settings: Settings) -> list[Coroutine[Any, Any, None]]:
    """Each library is imported only if it is needed, which saves its memory."""
    proxy = settings.proxy_address
    connections: list[Coroutine[Any, Any, None]] = []
    if settings.telegram_token:
        from ..adapters.telegram.standalone import serve_telegram

        token = settings.telegram_token.get_secret_value()
        connections.append(serve_telegram(service, token, api_url=settings.telegram_api_url, proxy=proxy))
    if settings.discord_token:
        from ..adapters.discord.standalone import serve_discord

        token, api_url = settings.discord_token.get_secret_value(), settings.discord_api_url
        connections.append(
            serve_discord(service, token, api_url=api_url, shard_count=settings.discord_shards, proxy=proxy)
        )
    return connections
