"""Getting a reply to the person who asked, and to nobody else."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

from ...core.card import Card, Span
from ...core.chat import Address, Reply
from ...core.errors import UnreachableError
from ...core.ports import Host
from ..retries import insist
from .events import Request
from .pacing import Turnstile
from .platform import TelegramPlatform
from .utf16 import clipped

# Fewer than may be sent in all, so that a flood of commands leaves room for alerts.
REPLIES_A_SECOND = 15
TOAST_LIMIT = 200
# A longer pop-up would fade before it is read, so it waits for OK.
GLANCE = 50
# Telegram takes no answer to a press after about this long.
PRESS_SECONDS = 15


class Replies:
    def __init__(self, host: Host, platform: TelegramPlatform) -> None:
        self._host, self._platform = host, platform
        self._turnstile = Turnstile(REPLIES_A_SECOND)

    async def deliver(self, request: Request, reply: Reply) -> None:
        chat = request.invocation.chat
        if request.query_id is None:
            toast = (Card((Span(reply.toast, foreign=True),)),) if reply.toast else ()
            await self._in_private(request, reply, (*toast, *reply.cards))
        elif chat is None or reply.toast:
            await asyncio.gather(
                self._answer(request, reply.toast), self._in_private(request, reply, reply.cards)
            )
        else:
            reached = await self._in_private(request, reply, reply.cards)
            # Only they can open a private chat, so the press takes them there.
            await self._answer(request, "", None if reached else self._platform.start_link("help"))
        if reply.public and chat:
            with suppress(UnreachableError):
                await self._post(
                    partial(self._platform.posting.send, chat, reply.public, topic=request.topic)
                )

    async def _answer(self, request: Request, toast: str, url: str | None = None) -> None:
        answer = partial(
            self._platform.api.call,
            "answerCallbackQuery",
            callback_query_id=request.query_id,
            text=clipped(toast, TOAST_LIMIT) or None,
            show_alert=len(toast) > GLANCE or None,
            url=url,
        )
        with suppress(UnreachableError, TimeoutError):
            async with asyncio.timeout(PRESS_SECONDS):
                await insist("answering a press", answer)

    async def _in_private(self, request: Request, reply: Reply, cards: tuple[Card, ...]) -> bool:
        """Whether they could be reached."""
        if request.invocation.user.anonymous:
            return False
        to = Address(request.invocation.user.id)
        try:
            for card in cards:
                for message_id in await self._place(request, reply, to, card):
                    await insist("noting a reply", partial(self._host.answered, reply, to, message_id))
        except UnreachableError:
            return False
        return True

    async def _place(self, request: Request, reply: Reply, to: Address, card: Card) -> list[str]:
        platform, pressed = self._platform, request.own_message
        # An edit can neither protect a message nor give it a file.
        if reply.replace and pressed and len(reply.cards) == 1 and not (reply.secret or card.attachment):
            with suppress(UnreachableError):
                await self._post(partial(platform.edit, to, pressed, card))
                return [pressed]
        return await self._post(
            partial(platform.posting.send, to.id, platform.worded(card), secret=reply.secret)
        )

    async def _post[T](self, attempt: Callable[[], Awaitable[T]]) -> T:
        async def in_turn() -> T:
            await self._turnstile.wait()
            return await attempt()

        return await insist("sending a reply", in_turn)
