"""/healthz and /metrics."""

import socket

import httpx
import pytest
from nightlight.bot.monitor.server import monitoring
from nightlight.core.errors import ConfigError, PlatformError
from prometheus_client.parser import text_string_to_metric_families

from tests.postgres import free_port
from tests.scenarios.world import NAMES, ORDINARY, RISK


@pytest.fixture
async def web(world):
    world.settings.health_port = free_port()
    async with (
        monitoring(world.service.desk, ["console"]),
        httpx.AsyncClient(
            base_url=f"http://127.0.0.1:{world.settings.health_port}", trust_env=False
        ) as client,
    ):
        yield client


async def failing(web):
    answer = await web.get("/healthz")
    parts = [part for part, works in answer.json().items() if not works]
    assert answer.status_code == (503 if parts else 200)
    return parts


async def test_health_follows_the_platform(world, web):
    assert await failing(web) == []
    world.platform.listening = False
    assert await failing(web) == ["console"]


async def test_an_alert_that_cannot_leave_fails_the_check_until_it_has_left(world, web, monkeypatch):
    async def refuse(*_):
        raise PlatformError("down")

    with monkeypatch.context() as patch:
        patch.setattr(world.platform, "send", refuse)
        await world.say("member", RISK)
        assert await failing(web) == []
        await world.wait(6)
        assert await failing(web) == ["outbox"]
    await world.wait(1)
    assert await failing(web) == []


async def test_metrics_count_what_happened_and_name_nobody(world, web):
    await world.say("member", ORDINARY)
    await world.say("member", RISK)
    text = (await web.get("/metrics")).text
    samples = {
        (sample.name.removeprefix("nightlight_"), *sample.labels.values()): sample.value
        for family in text_string_to_metric_families(text)
        for sample in family.samples
    }
    assert samples["messages_read_total",] == 2
    assert samples["messages_filed_total", "risk"] == samples["deliveries_total", "card", "done"] == 1
    assert samples["healthy", "database"] == 1
    assert not any(private in text for private in (RISK, NAMES["member"], world.platform.chat_title))


async def test_a_busy_port_stops_the_bot_only_if_the_operator_chose_it(world, caplog):
    with socket.create_server(("127.0.0.1", 0)) as other:
        # As if it were the default.
        world.settings.health_port = other.getsockname()[1]
        world.settings.model_fields_set.remove("health_port")
        async with monitoring(world.service.desk, []):
            assert "NIGHTLIGHT_HEALTH_PORT" in caplog.text

        world.settings.health_port = other.getsockname()[1]
        with pytest.raises(ConfigError, match="NIGHTLIGHT_HEALTH_PORT"):
            async with monitoring(world.service.desk, []):
                pass
