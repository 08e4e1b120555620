"""Commands and presses under way. They run beside screening, which waits only for those that bear on it."""

import asyncio
import logging
from collections.abc import Collection, Coroutine, Iterable
from functools import partial
from typing import Any

from ...core.faults import log_fault
from ...core.ports import Host
from .events import Request
from .replies import Replies

log = logging.getLogger(__name__)

# How long after its start an exchange may keep anything else waiting.
PATIENCE = 3.0
LIFE = 300.0
MOST_OPEN = 100
# They change nothing that a later message or command depends on, and some take many seconds.
_INCIDENTAL = ("message", "check", "help", "search", "searched", "feeds", "preview", "stats")
# They can change how everybody's next message is read.
_COMMUNAL = ("setup", "tour", "settings", "threshold", "words", "which")


class Exchange:
    """A request, from its arrival to the end of its reply."""

    def __init__(self, request: Request) -> None:
        loop, invocation = asyncio.get_running_loop(), request.invocation
        name = invocation.name.partition(":")[0]
        self.request, self.user, self.began = request, invocation.user.id, loop.time()
        self.binding = name not in _INCIDENTAL
        self.communal = name in _COMMUNAL or (name == "start" and invocation.args.startswith("setup"))
        self.invoked: asyncio.Future[None] = loop.create_future()
        self.answered: asyncio.Future[None] = loop.create_future()

    @property
    def age(self) -> float:
        return asyncio.get_running_loop().time() - self.began


async def take_effect(exchanges: Iterable[Exchange], most: float = PATIENCE) -> None:
    """Give those that change something the rest of their time to do so."""
    if waiting := [one for one in exchanges if one.binding and not one.invoked.done()]:
        left = min(most, PATIENCE - min(one.age for one in waiting))
        if left > 0:
            await asyncio.wait([one.invoked for one in waiting], timeout=left)


class Exchanges:
    def __init__(self, host: Host, replies: Replies) -> None:
        self._host, self._replies = host, replies
        self._open: dict[str, list[Exchange]] = {}
        self._communal: set[Exchange] = set()
        self._tasks: set[asyncio.Task[None]] = set()

    def begin(self, request: Request) -> Exchange | None:
        """None if that person has so many answers coming that another would only delay everyone else's."""
        exchange = Exchange(request)
        if not exchange.binding and len(self._open.get(exchange.user, ())) >= MOST_OPEN:
            return None
        earlier = self.bearing_on([exchange.user])
        self._open.setdefault(exchange.user, []).append(exchange)
        if exchange.communal:
            self._communal.add(exchange)
        self.aside("answering a command", self._run(exchange, earlier)).add_done_callback(
            partial(self._end, exchange)
        )
        return exchange

    def bearing_on(self, users: Collection[str]) -> list[Exchange]:
        return [*self._communal, *(one for user in users for one in self._open.get(user, [])[-MOST_OPEN:])]

    def aside(self, doing: str, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        """Run work that nothing waits for."""

        def end(task: asyncio.Task[None]) -> None:
            self._tasks.discard(task)
            if not task.cancelled() and (error := task.exception()):
                log_fault(log, doing, error)

        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(end)
        return task

    async def finish(self, seconds: float) -> None:
        """Let what is under way end, and cut off what takes longer."""
        if self._tasks:
            _, late = await asyncio.wait(self._tasks, timeout=seconds)
            for task in late:
                task.cancel()
            await asyncio.gather(*late, return_exceptions=True)

    async def _run(self, exchange: Exchange, earlier: list[Exchange]) -> None:
        async with asyncio.timeout(LIFE):
            await take_effect(earlier)
            reply = await self._host.invoke(exchange.request.invocation)
            exchange.invoked.set_result(None)
            self._communal.discard(exchange)
            if replying := [
                one.answered for one in earlier if one.user == exchange.user and one.invoked.done()
            ]:
                await asyncio.wait(replying, timeout=PATIENCE)
            await self._replies.deliver(exchange.request, reply)

    def _end(self, exchange: Exchange, task: asyncio.Task[None]) -> None:
        if task.cancelled():
            exchange.answered.cancel()
        else:
            exchange.answered.set_result(None)
        exchange.invoked.cancel()
        self._communal.discard(exchange)
        self._open[exchange.user].remove(exchange)
        if not self._open[exchange.user]:
            del self._open[exchange.user]
