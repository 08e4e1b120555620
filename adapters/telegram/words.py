"""A message's words, parted into the sender's own and those that they forward or quote."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from ...core.chat import Person
from .api import Json
from .utf16 import cut

_QUOTES = ("blockquote", "expandable_blockquote", "pullquote")
# Where polls, checklists and rich messages keep their text.
_CONTAINERS = ("poll", "checklist", "rich_message")
_PARTS = ("question", "title", "summary", "text", "caption", "options", "tasks", "blocks", "items", "cells")


class Words(NamedTuple):
    own: str
    borrowed: str
    borrowed_from: str | None


def words_of(message: Json, sender: Person) -> Words:
    parts = list(_parts(message))
    origin = message.get("forward_origin")
    if origin and not message.get("is_automatic_forward") and not _is_own(origin, message, sender):
        return _joined([(text, True) for text, _ in parts], origin)
    # What is quoted from this chat was screened when it was written, and as its author's.
    source = message.get("external_reply")
    if source and message.get("quote") and source.get("chat", {}).get("id") != message["chat"]["id"]:
        origin = source.get("origin", {})
        return _joined([*parts, (message["quote"]["text"], not _is_own(origin, message, sender))], origin)
    return _joined(parts, {})


def _joined(parts: list[tuple[str, bool]], origin: Json) -> Words:
    own = "\n".join(text.strip() for text, quoted in parts if not quoted).strip()
    borrowed = "\n".join(text.strip() for text, quoted in parts if quoted).strip()
    source = origin.get("sender_user") if borrowed else None
    return Words(cut(own), cut(borrowed), str(source["id"]) if source else None)


def _is_own(origin: Json, message: Json, sender: Person) -> bool:
    if "sender_user" in origin:
        return str(origin["sender_user"]["id"]) == sender.id
    if "chat" in origin and "sender_chat" in message:
        return origin["chat"]["id"] == message["sender_chat"]["id"]
    # Someone who hides their account in forwards leaves only a name.
    return origin.get("sender_user_name") == sender.name


def _parts(message: Json) -> Iterator[tuple[str, bool]]:
    """Stretches of text, each with whether it is set as a quote."""
    text = message.get("text") or message.get("caption") or ""
    done = 0
    for entity in message.get("entities") or message.get("caption_entities") or ():
        if entity.get("type") in _QUOTES and entity["offset"] >= done:
            yield cut(text, done, entity["offset"]), False
            done = entity["offset"] + entity["length"]
            yield cut(text, entity["offset"], done), True
    yield cut(text, done) if done else text, False
    for name in _CONTAINERS:
        if name in message:
            yield from _blocks(message[name], quoted=False)


def _blocks(node: Any, *, quoted: bool) -> Iterator[tuple[str, bool]]:
    if isinstance(node, str):
        yield node, quoted
    elif isinstance(node, list):
        for item in node:
            yield from _blocks(item, quoted=quoted)
    elif isinstance(node, dict):
        quoted = quoted or node.get("type") in _QUOTES
        for name in _PARTS:
            if name in node:
                yield from _blocks(_inline(node[name]) if name == "text" else node[name], quoted=quoted)


def _inline(node: Any) -> str:
    """Rich text is a string, a list of rich texts, or a style around one."""
    if isinstance(node, list):
        return "".join(map(_inline, node))
    return _inline(node.get("text", "")) if isinstance(node, dict) else node
