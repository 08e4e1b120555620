import pytest
from nightlight.adapters.telegram import polling, retries

from tests.scenarios.telegram import TelegramWorld


@pytest.fixture
async def bare(tmp_path, detector, monkeypatch):
    """A group that has the bot, and has not set it up."""
    monkeypatch.setattr(retries, "FIRST_WAIT", 0.01)
    monkeypatch.setattr(polling, "PARTING_SECONDS", 0.2)
    world = TelegramWorld(tmp_path, detector)
    await world.open()
    yield world
    await world.close()


@pytest.fixture
async def world(bare):
    await bare.command("admin", "setup")
    await bare.settle()
    return bare


@pytest.fixture
def server(bare):
    return bare.server
