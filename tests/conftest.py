"""What all tests share. None of them reads the developer's own settings, key or data."""

import os

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def own_environment(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("NIGHTLIGHT_")]:
            patch.delenv(name)
        patch.setenv("NIGHTLIGHT_ENCODER", "off")
        # Nothing can listen on port 0, so a test that forgets its loopback server reaches no Discord.
        patch.setenv("NIGHTLIGHT_DISCORD_API_URL", "http://127.0.0.1:0")
        patch.setenv("NIGHTLIGHT_DATA_DIR", str(tmp_path_factory.mktemp("data")))
        patch.setenv("NIGHTLIGHT_KEY_FILE", str(tmp_path_factory.mktemp("config") / "key"))
        # Away from a `.env` in the checkout.
        patch.chdir(tmp_path_factory.mktemp("cwd"))
        yield


@pytest.fixture(scope="session")
def detector(own_environment):
    """The shipped model, without the encoder."""
    from nightlight.core import Detector

    return Detector.load(encoder=False)


@pytest.fixture
def world_kind():
    """The platform of `bare` and `world`. A folder's conftest.py may choose another."""
    from tests.scenarios.console import ConsoleWorld

    return ConsoleWorld


@pytest.fixture
async def bare(world_kind, tmp_path, detector):
    """A community that has the bot, and has not set it up."""
    world = world_kind(tmp_path, detector)
    await world.open()
    yield world
    await world.close()


@pytest.fixture
async def world(bare):
    await bare.command("admin", "setup")
    return bare


@pytest.fixture
def site():
    """A web site on loopback."""
    from tests.web.site import Site

    with Site() as served:
        yield served


@pytest.fixture(scope="session")
def postgres():
    """A throwaway PostgreSQL server."""
    from tests.postgres import Postgres, programs

    if programs() is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("PostgreSQL's server is not installed")
    with Postgres() as server:
        yield server


@pytest.fixture
def postgres_url(postgres):
    """The address of an empty database."""
    return postgres.empty_database()
