"""Adding Nightlight to a python-telegram-bot Application: `attach(application)`."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

from ..adapters.telegram.guest import Guest
from ..adapters.telegram.sharing import AnyApplication
from .commands.catalogue import COMMANDS
from .service import Service
from .settings import Settings, load_settings


def attach(application: AnyApplication, settings: Settings | None = None) -> Guest:
    """Nightlight then starts and stops with the application. `await` the result's `detach()` to unload it."""
    listed = [command.name for command in COMMANDS if command.listed]
    return Guest(application, listed, partial(_running, settings or load_settings()))


@asynccontextmanager
async def _running(settings: Settings) -> AsyncIterator[Service]:
    service = await asyncio.to_thread(Service.open, settings)
    try:
        service.start()
        yield service
    finally:
        await service.stop()
