import pytest

from tests.scenarios.console import ConsoleWorld


@pytest.fixture
async def world(tmp_path, detector, site):
    """A community whose operator allows the site, and whose second admin reads the feeds."""
    world = ConsoleWorld(tmp_path, detector, allowed_hosts=site.host, searxng_url=site.url)
    await world.open()
    await world.command("admin", "setup")
    await world.set_admin("second", True)
    await world.command("second", "duty", "feeds")
    await world.command("second", "duty", "off")
    yield world
    await world.close()
