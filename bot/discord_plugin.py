"""Nightlight in another Discord bot: `await bot.load_extension("nightlight.bot.discord_plugin")`."""

import asyncio

from ..adapters.discord.connection import Bot
from ..adapters.discord.guest import Guest
from .service import Service
from .settings import load_settings

# discord.py runs this module afresh for each load.
_loaded: dict[Bot, tuple[Service, Guest]] = {}


async def setup(bot: Bot) -> None:
    service = await asyncio.to_thread(Service.open, load_settings())
    guest = Guest(service, bot)
    # If what follows fails, discord.py calls `teardown`.
    _loaded[bot] = service, guest
    await guest.arrive()
    service.start()


async def teardown(bot: Bot) -> None:
    if bot not in _loaded:
        return
    service, guest = _loaded.pop(bot)
    try:
        await service.stop_sending()
        await guest.leave()
    finally:
        await service.stop()
