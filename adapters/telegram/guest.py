"""Nightlight inside someone else's Application. It adds one handler, and replaces and wraps nothing."""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Callable, Collection
from contextlib import AbstractAsyncContextManager, suppress
from typing import Any, NoReturn

from telegram import Update
from telegram.ext import ApplicationHandlerStop, BaseHandler, InvalidCallbackData

from ...core.errors import ConfigError, NightlightError
from ...core.faults import log_fault
from ...core.ports import Host
from ..retries import insist
from .events import PLATFORM, Event, Request
from .guest_platform import GuestPlatform
from .intake import Intake
from .sharing import GROUP, AnyApplication, is_hosts
from .updates import Reader

log = logging.getLogger(__name__)

BATCH = 100
# While the database is away, the oldest of more than these are dropped, so that the host keeps its memory.
MOST_WAITING = 100_000
# An Application tells nobody that it is stopping.
GLANCE_SECONDS = 0.2
REOPEN_SECONDS = 60
CHECK_SECONDS = 3600
PARTING_SECONDS = 10


class _Started:
    """Waits in the update queue, which the Application begins to read however it is started."""


class Guest(BaseHandler[object, Any, None]):
    """Runs while the Application does. `Application.stop` waits for it."""

    def __init__(
        self,
        application: AnyApplication,
        commands: Collection[str],
        open_host: Callable[[], AbstractAsyncContextManager[Host]],
    ) -> None:
        if application.handlers.get(GROUP):
            raise ConfigError("Nightlight is already attached to this application. Call attach once.")
        super().__init__(_keep_from_host, block=True)
        self._application, self._commands, self._open_host = application, commands, open_host
        self._waiting: deque[tuple[int, Event]] = deque(maxlen=MOST_WAITING)
        self._reader: Reader | None = None
        self._stay: asyncio.Task[None] | None = None
        self._arrived = asyncio.Event()
        self._leaving = asyncio.Event()
        self._detached = False
        application.add_handler(self, GROUP)
        application.update_queue.put_nowait(_Started())

    async def detach(self) -> None:
        """Store what has arrived, close the database, and leave the Application as it was."""
        if not self._detached:
            self._detached = True
            self._application.remove_handler(self, GROUP)
        self._leaving.set()
        if self._stay:
            await asyncio.wait([self._stay])

    def check_update(self, update: object) -> bool:
        """Chat is only noted, since a match would put each member's id in the host's persistence."""
        if not isinstance(update, Update | _Started):
            return False
        if self._stay is None:
            self._arrived, self._leaving = asyncio.Event(), asyncio.Event()
            running = self._application.running
            self._stay = (self._application.create_task if running else asyncio.create_task)(
                self._run(running)
            )
        return isinstance(update, _Started) or self._note(update)

    def _note(self, update: Update) -> bool:
        """Whether it is for Nightlight alone. What is said in a group is the host's business too."""
        self._reader = self._reader or Reader(self._application.bot.username, self._commands)
        data, alone = update.to_dict(), False
        if update.callback_query and isinstance(unknown := update.callback_query.data, InvalidCallbackData):
            data["callback_query"]["data"] = unknown.callback_data
        for update_id, event in self._reader.read([data]):
            if isinstance(event, Request):
                if is_hosts(self._application, update, event.invocation):
                    continue
                alone = event.invocation.pressed or event.invocation.chat is None
            self._waiting.append((update_id, event))
            if len(self._waiting) == MOST_WAITING - 1:
                log.error("Nightlight cannot keep up, and is about to drop the oldest unread messages.")
            self._arrived.set()
        return alone

    async def _run(self, running: bool) -> None:
        watch = asyncio.create_task(self._watch_application()) if running else None
        try:
            while not await self._serve():
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._leaving.wait(), REOPEN_SECONDS)
                    break
        finally:
            if watch:
                watch.cancel()
            self._stay = None
            if not self._detached:
                self._application.update_queue.put_nowait(_Started())

    async def _watch_application(self) -> None:
        while self._application.running:  # noqa: ASYNC110
            await asyncio.sleep(GLANCE_SECONDS)
        await self._application.update_queue.join()
        self._leaving.set()

    async def _serve(self) -> bool:
        """False if Nightlight failed. The host runs on, and the log says what to fix."""
        try:
            async with self._open_host() as host:
                platform = GuestPlatform(host, self._application)
                host.attach(platform)
                intake = Intake(host, platform)
                reading = asyncio.create_task(self._read(host, platform, intake))
                try:
                    await self._leaving.wait()
                    self._arrived.set()
                    await asyncio.wait([reading], timeout=PARTING_SECONDS)
                finally:
                    if reading.cancel():
                        log.error("Nightlight is stopping with messages that it could not screen.")
                    await intake.exchanges.finish(PARTING_SECONDS / 2)
        except NightlightError as error:
            log.error("Nightlight is not screening, and tries again in a minute. %s", error)
        except Exception as error:
            log_fault(log, "running Nightlight", error)
        else:
            return True
        return False

    async def _read(self, host: Host, platform: GuestPlatform, intake: Intake) -> None:
        await insist("taking over the outbox", lambda: host.take_over(PLATFORM))
        log.info("Nightlight is running in @%s.", platform.username)
        check_at = time.monotonic()
        while self._waiting or not self._leaving.is_set():
            if time.monotonic() >= check_at:
                check_at += CHECK_SECONDS
                intake.exchanges.aside("checking the update types", platform.report_missing_updates())
            self._arrived.clear()
            if batch := [self._waiting.popleft() for _ in range(min(BATCH, len(self._waiting)))]:
                try:
                    await intake.take(batch)
                except Exception as error:
                    log_fault(log, "taking in updates", error)
            else:
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._arrived.wait(), CHECK_SECONDS)


async def _keep_from_host(update: object, context: object) -> NoReturn:
    raise ApplicationHandlerStop
