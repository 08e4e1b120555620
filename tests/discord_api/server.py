"""Discord's REST API and gateway on loopback, on the test's own event loop."""

import asyncio
import io
import json
import time
from dataclasses import dataclass
from fnmatch import fnmatch

import discord
from aiohttp import web
from simcord.backend import Backend
from simcord.backend.errors import BackendError
from simcord.http import router

from .gateway import Gateway
from .people import use_real_time

_CONTENT_INTENT_FLAG = 1 << 19


async def eventually(condition, seconds=60):
    """The first true value of `condition()`. The time allowed only bounds a failure."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        await asyncio.sleep(0.01)
    return value


@dataclass
class Fault:
    """Answers the next request that matches, such as "POST /channels/*/messages"."""

    request: str
    status: int
    body: dict
    # The request takes effect, and only its answer is lost.
    late: bool = False


class DiscordServer:
    token = "loopback.token.for-tests"

    def __init__(self):
        self.backend = Backend()
        use_real_time(self.backend)
        self.gateway = Gateway(self.backend, self.token)
        self.faults = []
        self.recommended_shards = 1
        self._by_nonce = {}

    async def __aenter__(self):
        application = web.Application()
        application.router.add_get("/gateway", self.gateway.serve)
        application.router.add_route("*", "/api/v10{path:.*}", self._serve)
        self._runner = web.AppRunner(application, access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        port = self._runner.addresses[0][1]
        self.url, self.gateway.url = f"http://127.0.0.1:{port}/api", f"ws://127.0.0.1:{port}/gateway"
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()

    def requests(self, pattern):
        return [one for one in self.backend.http_requests if fnmatch(f"{one.method} {one.path}", pattern)]

    async def _serve(self, request):
        path = request.match_info["path"]
        by_interaction = path.startswith(("/interactions/", "/webhooks/"))
        if not by_interaction and request.headers.get("Authorization") != f"Bot {self.token}":
            return _response(401, {"code": 0, "message": "401: Unauthorized"})
        fault = next((one for one in self.faults if fnmatch(f"{request.method} {path}", one.request)), None)
        if fault:
            self.faults.remove(fault)
        try:
            if fault is None or fault.late:
                answer = self._answer(request.method, path, dict(request.query), *await _body(request))
        except BackendError as error:
            return _response(error.status, error.to_json())
        return _response(fault.status, fault.body) if fault else _response(200, answer)

    def _answer(self, method, path, query, body, files):
        if path == "/gateway/bot":
            limits = {"total": 1000, "remaining": 1000, "reset_after": 0, "max_concurrency": 16}
            return {"url": self.gateway.url, "shards": self.recommended_shards, "session_start_limit": limits}
        if any(path.startswith(f"/guilds/{guild_id}") for guild_id in self.gateway.left):
            raise BackendError(404, 10004, "Unknown Guild")
        nonce = isinstance(body, dict) and body.get("enforce_nonce") and body["nonce"]
        if nonce in self._by_nonce:
            return self._by_nonce[nonce]
        # Discord gives the messages just after `after`, where simcord would give the newest.
        page = int(query["limit"]) if "after" in query and path.endswith("/messages") else None
        query |= {"limit": 10**9} if page else {}
        answer = router.dispatch(self.backend, method, path, json=body, params=query, files=files)
        if nonce:
            self._by_nonce[nonce] = answer
        if path == "/oauth2/applications/@me" and self.gateway.content_intent:
            answer["flags"] = _CONTENT_INTENT_FLAG
        return answer[-page:] if page else answer


async def _body(request):
    if not request.content_type.startswith("multipart/"):
        return (await request.json() if request.can_read_body else None), []
    form = dict(await request.post())
    body = json.loads(form.pop("payload_json"))
    return body, [discord.File(io.BytesIO(part.file.read()), part.filename) for part in form.values()]


def _response(status, body):
    if body is None:
        return web.Response(status=204)
    # discord.py wants this type exactly, and takes a 429 without Via for a ban.
    headers = {"Content-Type": "application/json", "Via": "1.1 loopback"}
    return web.Response(status=status, body=json.dumps(body).encode(), headers=headers)
