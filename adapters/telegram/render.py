"""A card as text and entities. No markup is ever parsed, so no name or quote can break or escape it."""

import re
from dataclasses import replace

from ...core.card import Button, Card, Span, Style
from .api import Json
from .utf16 import clipped, cut, units

TEXT_LIMIT = 4096
CAPTION_LIMIT = 1024
# Telegram ignores the entities after these.
MOST_ENTITIES = 100
# Tells our buttons from a host bot's.
BUTTON_MARK = "nl:"

_ENTITY = {Style.BOLD: "bold", Style.SPOILER: "spoiler", Style.QUOTE: "blockquote"}
# The signs by which Telegram finds mentions, tags, commands, phone numbers and links in plain text.
_LIVE = re.compile(r"[@#$+](?=\w)|(?<![\w/<>])/(?=\w)|:(?=//)|(?<=\S)\.(?=[^\s.])")
_WORD_JOINER = "\u2060"


def render(card: Card) -> tuple[str, list[Json]]:
    text, entities = _laid_out(card.body, code=True)
    if len(entities) > MOST_ENTITIES:
        text, entities = _laid_out(card.body, code=False)
        entities = sorted(entities, key=lambda entity: entity["type"] != "spoiler")[:MOST_ENTITIES]
    shown = clipped(text, TEXT_LIMIT)
    end = units(shown)
    kept = [
        one | {"length": min(one["length"], end - one["offset"])} for one in entities if one["offset"] < end
    ]
    return (shown, kept) if shown.strip() else ("…", [])


def keyboard(card: Card) -> Json | None:
    rows = [[_button(button) for button in row] for row in card.buttons if row]
    return {"inline_keyboard": rows} if rows else None


def without_links(card: Card) -> Card:
    rows = tuple(tuple(button for button in row if not button.url) for row in card.buttons)
    return replace(card, body=tuple(replace(span, link=None) for span in card.body), buttons=rows)


def _laid_out(body: tuple[Span, ...], *, code: bool) -> tuple[str, list[Json]]:
    parts: list[str] = []
    entities: list[Json] = []
    offset = 0
    for span in body:
        text = cut(span.text)
        marks: list[Json] = [{"type": _ENTITY[span.style]}] if span.style in _ENTITY else []
        if span.link:
            marks.append({"type": "text_link", "url": span.link})
        if span.foreign and _LIVE.search(text):
            # Code is inert and copies exactly, but only a quote may contain it.
            if code and span.style in (Style.PLAIN, Style.QUOTE) and not span.link:
                marks.append({"type": "code"})
            else:
                text = _LIVE.sub(rf"\g<0>{_WORD_JOINER}", text)
        if length := units(text):
            entities += [mark | {"offset": offset, "length": length} for mark in marks]
        parts.append(text)
        offset += length
    return "".join(parts), entities


def _button(button: Button) -> Json:
    target = {"url": button.url} if button.url else {"callback_data": BUTTON_MARK + button.action}
    return {"text": cut(button.label).strip() or "…", **target}
