import importlib

import pytest

# Each is a module beside this one, and the World in it.
WORLDS = {
    "console": "ConsoleWorld",
    "discord": "DiscordWorld",
    "telegram": "TelegramWorld",
}


@pytest.fixture(params=WORLDS)
async def bare(request, tmp_path, detector):
    """A community that has the bot, and has not set it up."""
    world = getattr(importlib.import_module(f"tests.scenarios.{request.param}"), WORLDS[request.param])(
        tmp_path, detector
    )
    await world.open()
    yield world
    await world.close()


@pytest.fixture
async def world(bare):
    await bare.command("admin", "setup")
    return bare
