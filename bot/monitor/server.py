"""Serving /healthz and /metrics. It answers from the event loop, so a stuck loop fails the check too."""

import logging
from collections.abc import AsyncGenerator, Collection
from contextlib import asynccontextmanager

from aiohttp import web
from prometheus_client import generate_latest

from ...core.errors import ConfigError
from ..desk import Desk
from .vitals import take_vitals

log = logging.getLogger(__name__)


@asynccontextmanager
async def monitoring(desk: Desk, platforms: Collection[str]) -> AsyncGenerator[None]:
    async def health(_: web.Request) -> web.Response:
        checks = (await take_vitals(desk, platforms)).checks
        return web.json_response(checks, status=200 if all(checks.values()) else 503)

    async def metrics(_: web.Request) -> web.Response:
        body = generate_latest(await take_vitals(desk, platforms)) + generate_latest(desk.meters.registry)
        return web.Response(body=body, headers={"Content-Type": "text/plain; version=0.0.4; charset=utf-8"})

    app = web.Application()
    app.add_routes([web.get("/healthz", health), web.get("/metrics", metrics)])
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
    await runner.setup()
    try:
        if desk.settings.health_port:
            await _listen(runner, desk)
        yield
    finally:
        await runner.cleanup()


async def _listen(runner: web.AppRunner, desk: Desk) -> None:
    host, port = desk.settings.health_host, desk.settings.health_port
    try:
        await web.TCPSite(runner, host, port).start()
        log.info("Serving /healthz and /metrics on %s, port %d.", host, port)
    except OSError as error:
        problem = (
            f"Cannot serve /healthz and /metrics on {host}, port {port} ({error.strerror}). "
            "Set NIGHTLIGHT_HEALTH_PORT to a free port, or to 0 for none."
        )
        # Whoever chose a port watches it, and must not take another program's answer for ours.
        if "health_port" in desk.settings.model_fields_set:
            raise ConfigError(problem) from None
        log.warning(problem)
