import pytest
from nightlight.adapters import retries
from nightlight.adapters.telegram import polling

from tests.scenarios.telegram import TelegramWorld


@pytest.fixture
def world_kind(monkeypatch):
    monkeypatch.setattr(retries, "FIRST_WAIT", 0.01)
    monkeypatch.setattr(polling, "PARTING_SECONDS", 0.2)
    return TelegramWorld


@pytest.fixture
def server(bare):
    return bare.server
