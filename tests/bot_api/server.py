"""The HTTP side: a thread of its own, long polling, and faults."""

import asyncio
import json
import threading
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from http import HTTPStatus
from itertools import islice

from aiohttp import web

from .methods import Methods
from .rules import FIELDS, RefusalError, ViolationError, checked


@dataclass
class Fault:
    """An answer with that status, after hanging for `hang` seconds."""

    status: int = 502
    hang: float = 0
    retry_after: int = 1
    # The request takes effect all the same, which leaves a delivery in doubt.
    done: bool = False
    # Sent in place of Telegram's JSON.
    body: str | None = None


class BotApiServer(Methods):
    """A context manager. On leaving, it fails if any request broke Telegram's rules."""

    def __init__(self):
        super().__init__()
        self.token = f"{self.bot.id}:loopback-only_0123456789abcdefghijk"
        self.calls = Counter()
        self.violations = []
        # Asked about every request, with its method and fields. It returns a Fault or None.
        self.chaos = lambda method, fields: None
        self.faults = []
        self._poll = None
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)

    def __enter__(self):
        self._thread.start()
        self.url = asyncio.run_coroutine_threadsafe(self._open(), self._loop).result()
        return self

    def __exit__(self, *_):
        asyncio.run_coroutine_threadsafe(self._runner.cleanup(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()
        assert not self.violations

    def fail(self, method, status=502, *, times=1, chat=None, **fault):
        """Spoil the next calls of a method, or only those about one chat."""
        with self.lock:
            self.faults += [(method, chat and chat.id, Fault(status, **fault))] * times

    def heal(self):
        with self.lock:
            self.faults.clear()

    def wake(self):
        if (poll := self._poll) is not None:
            self._poll = None
            self._loop.call_soon_threadsafe(_resolve, poll, False)

    async def _open(self):
        app = web.Application(client_max_size=50 * 2**20)
        app.router.add_post("/bot{token}/{method}", self._answer)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.01, handler_cancellation=True)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        return f"http://127.0.0.1:{self._runner.addresses[0][1]}"

    async def _answer(self, request):
        method, fault = request.match_info["method"], None
        try:
            if request.match_info["token"] != self.token:
                raise RefusalError(401, "Unauthorized")
            if method not in FIELDS:
                raise RefusalError(404, "Not Found")
            fields = checked(method, {name: _value(value) for name, value in (await request.post()).items()})
            self.calls[method] += 1
            if (fault := self._fault(method, fields)) is None:
                return _json(200, f'{{"ok":true,"result":{await self._run(method, fields)}}}')
            await self._suffer(fault, method, fields)
        except RefusalError as refusal:
            if isinstance(refusal, ViolationError):
                self.violations.append(f"{method}: {refusal.description}")
            answer = {"ok": False, "error_code": refusal.status, "description": refusal.description}
            answer |= {"parameters": refusal.parameters} if refusal.parameters else {}
            return _json(refusal.status, (fault and fault.body) or json.dumps(answer))

    def _fault(self, method, fields):
        with self.lock:
            for index, (name, chat_id, _) in enumerate(self.faults):
                if name == method and chat_id in (None, fields.get("chat_id")):
                    return self.faults.pop(index)[2]
        return self.chaos(method, fields)

    async def _suffer(self, fault, method, fields):
        if fault.done:
            before = len(self.sent)
            await self._run(method, fields)
            if method.startswith("send"):
                self.sent[before].in_doubt = True
        await asyncio.sleep(fault.hang)
        parameters = {"retry_after": fault.retry_after} if fault.status == 429 else {}
        raise RefusalError(fault.status, HTTPStatus(fault.status).phrase, **parameters)

    async def _run(self, method, fields):
        if method == "getUpdates":
            return await self._get_updates(**fields)
        with self.lock:
            return json.dumps(getattr(self, method)(**fields))

    async def _get_updates(self, offset=0, limit=100, timeout=0, allowed_updates=None):
        if self.webhook:
            raise RefusalError(409, "Conflict: can't use getUpdates method while webhook is active")
        poll = self._loop.create_future()
        with self.lock:
            if self._poll is not None:
                _resolve(self._poll, True)
            if allowed_updates is not None:
                self.allowed_updates = allowed_updates
            while self.unconfirmed and self.unconfirmed[0][0] < offset:
                self.unconfirmed.popleft()
                self.confirmed += 1
            waits = timeout > 0 and not self.unconfirmed
            self._poll = poll if waits else None
        with suppress(TimeoutError):
            if waits and await asyncio.wait_for(poll, timeout):
                raise RefusalError(409, "Conflict: terminated by other getUpdates request")
        with self.lock:
            return f"[{','.join(update for _, update in islice(self.unconfirmed, limit))}]"


def _resolve(poll, displaced):
    if not poll.done():
        poll.set_result(displaced)


def _value(value):
    if not isinstance(value, web.FileField):
        return value
    with value.file:
        return value.filename, value.file.read()


def _json(status, text):
    return web.Response(status=status, text=text, content_type="application/json")
