"""Putting a card in a chat."""

from collections.abc import Awaitable, Callable
from typing import Any

from telegram import InputFile

from ...core.card import Attachment, Card
from .api import BadRequestError, BotApi, Json
from .pacing import Turnstile
from .render import CAPTION_LIMIT, keyboard, render, without_links
from .utf16 import units

# Telegram allows about 30, counted on arrival, where a network bunches them up.
MESSAGES_A_SECOND = 25


class Posting:
    def __init__(self, api: BotApi) -> None:
        self._api = api
        self._turnstile = Turnstile(MESSAGES_A_SECOND)

    async def send(
        self, chat: str, card: Card, *, secret: bool = False, topic: int | None = None
    ) -> list[str]:
        """Returns the messages' ids. A text too long for a caption follows its file as a second one."""
        where = {
            "chat_id": chat,
            "message_thread_id": topic,
            "protect_content": secret or None,
            "disable_notification": card.silent or None,
        }
        file, sent = card.attachment, []
        if file and units(render(card)[0]) <= CAPTION_LIMIT:
            sent.append(await _links_allowing(card, lambda card: self._upload(file, where | _caption(card))))
        else:
            if file:
                sent.append(await self._upload(file, where))
            sent.append(
                await _links_allowing(card, lambda card: self._call("sendMessage", where | _text(card)))
            )
        return [str(message["message_id"]) for message in sent]

    async def edit(self, chat: str, message_id: str, card: Card) -> None:
        async def edit(card: Card) -> None:
            try:
                await self._call(
                    "editMessageText", {"chat_id": chat, "message_id": message_id, **_text(card)}
                )
            except BadRequestError as refusal:
                if "not modified" not in refusal.reason:
                    raise

        await _links_allowing(card, edit)

    async def _upload(self, file: Attachment, fields: Json) -> Any:
        kind = "photo" if file.name.endswith(".png") else "document"
        return await self._call(f"send{kind.title()}", fields | {kind: InputFile(file.data, file.name)})

    async def _call(self, method: str, fields: Json) -> Any:
        await self._turnstile.wait()
        return await self._api.call(method, **fields)


async def _links_allowing[T](card: Card, post: Callable[[Card], Awaitable[T]]) -> T:
    """Telegram refuses a whole message for one address that it dislikes, and the card matters more."""
    try:
        return await post(card)
    except BadRequestError:
        if (plain := without_links(card)) == card:
            raise
        return await post(plain)


def _text(card: Card) -> Json:
    text, entities = render(card)
    return {
        "text": text,
        "entities": entities or None,
        "reply_markup": keyboard(card),
        "link_preview_options": {"is_disabled": True},
    }


def _caption(card: Card) -> Json:
    text, entities = render(card) if card.text else (None, [])
    return {"caption": text, "caption_entities": entities or None, "reply_markup": keyboard(card)}
