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
def site():
    """A web site on loopback."""
    from tests.web.site import Site

    with Site() as served:
        yield served
