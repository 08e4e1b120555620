"""Screening messages in batches, and keeping a cursor for how far each channel has been read."""

import asyncio
import logging
from collections import deque
from dataclasses import dataclass
from itertools import islice

from ...core.chat import Message
from ...core.errors import StorageError
from ...core.faults import log_fault
from ...core.ports import Host
from ..screening import screen_all
from . import NAME

log = logging.getLogger(__name__)

BATCH = 250
MOST_WAITING = 50_000
# What is screened and not yet behind a saved cursor is screened again after a crash, which adds nothing.
SAVE_SECONDS = 10.0
GRACE_SECONDS = 3.0


@dataclass(frozen=True, slots=True)
class Cursor:
    chat: str
    channel: int
    message: int


class Intake:
    """Has no task while there is no work."""

    def __init__(self, host: Host) -> None:
        self._host = host
        self._waiting: deque[tuple[Message | None, Cursor | None]] = deque()
        self._unsaved: dict[str, dict[int, int]] = {}
        self._screening: asyncio.Task[None] | None = None
        self._saving: asyncio.Task[None] | None = None

    def __len__(self) -> int:
        return len(self._waiting)

    def add(self, message: Message | None, cursor: Cursor | None) -> None:
        """The cursor moves once the message, and everything before it, has been screened."""
        self._waiting.append((message, cursor))
        if self._screening is None or self._screening.done():
            self._screening = asyncio.create_task(self._screen_all())

    async def close(self) -> None:
        """Finish if the database allows. What is left lies beyond the cursors, and is read next time."""
        if self._screening:
            await asyncio.wait([self._screening], timeout=GRACE_SECONDS)
        tasks = [task for task in (self._screening, self._saving) if task]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        await self._save()

    async def _screen_all(self) -> None:
        while self._waiting:
            batch = list(islice(self._waiting, BATCH))
            await screen_all(self._host, [message for message, _ in batch if message])
            for _ in batch:
                if cursor := self._waiting.popleft()[1]:
                    read = self._unsaved.setdefault(cursor.chat, {})
                    read[cursor.channel] = max(cursor.message, read.get(cursor.channel, 0))
            if self._unsaved and (self._saving is None or self._saving.done()):
                self._saving = asyncio.create_task(self._save_from_time_to_time())

    async def _save_from_time_to_time(self) -> None:
        while self._unsaved:
            await asyncio.sleep(SAVE_SECONDS)
            await self._save()

    async def _save(self) -> None:
        try:
            for chat in list(self._unsaved):
                read = dict(self._unsaved[chat])
                await self._host.save_cursors(NAME, chat, {str(key): str(at) for key, at in read.items()})
                if self._unsaved[chat] == read:
                    del self._unsaved[chat]
        except StorageError as error:
            log_fault(log, "saving how far the channels are read", error)
