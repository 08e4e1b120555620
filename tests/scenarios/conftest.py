import pytest

from tests.scenarios.console import ConsoleWorld
from tests.scenarios.discord import DiscordWorld
from tests.scenarios.telegram import TelegramWorld


@pytest.fixture(params=[ConsoleWorld, DiscordWorld, TelegramWorld], ids=["console", "discord", "telegram"])
def world_kind(request):
    return request.param
