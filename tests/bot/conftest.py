import pytest

from tests.scenarios.console import ConsoleWorld


@pytest.fixture
async def world(tmp_path, detector):
    """A community on the console that has been set up."""
    world = ConsoleWorld(tmp_path, detector)
    await world.open()
    await world.command("admin", "setup")
    yield world
    await world.close()
