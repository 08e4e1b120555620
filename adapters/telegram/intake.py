"""Working through a batch of updates in order, whoever fetched it."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from ...core.chat import Message
from ...core.errors import PlatformError
from ...core.ports import Host, Trouble
from ..retries import insist
from ..screening import screen_all
from .events import PLATFORM, Event, Move, Presence, Request
from .exchanges import PATIENCE, Exchange, Exchanges, take_effect
from .platform import TelegramPlatform
from .replies import Replies


class Intake:
    def __init__(self, host: Host, platform: TelegramPlatform) -> None:
        self._host, self._platform = host, platform
        self.exchanges = Exchanges(host, Replies(host, platform))

    async def take(self, events: Sequence[tuple[int, Event]]) -> dict[int, Exchange | None]:
        """Store every case. Returns the commands and presses by update id; they may still be running."""
        moving = {event.old_chat for _, event in events if isinstance(event, Move)}
        # One allowance for the whole batch, so that many slow commands cost no more than one.
        deadline = time.monotonic() + PATIENCE
        begun: dict[int, Exchange | None] = {}
        run: list[Message] = []
        for update_id, event in events:
            if isinstance(event, Message):
                run.append(event)
                continue
            await self._screen(run, deadline)
            run = []
            if isinstance(event, Request):
                begun[update_id] = self.exchanges.begin(event)
            elif isinstance(event, Move):
                await take_effect(self.exchanges.bearing_on(()))
                await insist(
                    "following a group", partial(self._platform.move, event.old_chat, event.new_chat)
                )
            elif event.chat not in moving:
                await self._note_presence(event)
        await self._screen(run, deadline)
        return begun

    async def _screen(self, run: list[Message], deadline: float) -> None:
        if not run:
            return
        authors = {message.author.id for message in run}
        await take_effect(self.exchanges.bearing_on(authors), deadline - time.monotonic())
        await screen_all(self._host, run, self._where_moved)

    def _where_moved(self, message: Message) -> Message:
        new_chat = self._platform.moves.get(message.chat)
        return replace(message, chat=new_chat) if new_chat else message

    async def _note_presence(self, event: Presence) -> None:
        if event.basic_group and not event.present:
            # Becoming a supergroup looks like a removal too. Asking about the group tells which it was.
            with suppress(PlatformError, TimeoutError):
                async with asyncio.timeout(PATIENCE):
                    await self._platform.diagnose(event.chat)
            if event.chat in self._platform.moves:
                return
        await insist("noting a removal", partial(self._host.set_present, PLATFORM, event.chat, event.present))
        if event.present:
            self.exchanges.aside("checking a group", self._report_troubles(event.chat))

    async def _report_troubles(self, chat: str) -> None:
        for trouble in await self._platform.diagnose(chat):
            if trouble is not Trouble.REMOVED:
                await self._host.report(PLATFORM, chat, trouble)
