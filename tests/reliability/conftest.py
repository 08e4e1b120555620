import pytest

from tests.bot_api import BotApiServer


@pytest.fixture
def server():
    with BotApiServer() as server:
        yield server
