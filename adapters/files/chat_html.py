"""Messages as Telegram Desktop and DiscordChatExporter write them in HTML, which is their default."""

import re
from collections.abc import Iterator
from typing import Any

from ...core.errors import InputError
from ..dates import DateOrder, parse_time
from ..markup import parse_html, words_in
from .row import Record
from .saved import SavedFile

_MESSAGE_START = re.compile(r'<div class=(?:"?chatlog__message-group|"message )')


def read_html_export(file: SavedFile) -> Iterator[Record]:
    chat = None
    sender: dict[str, str] = {}
    number = 0
    for div in (div for part in _parts(file) for div in parse_html(part).iter("div")):
        classes = div.get("class", "").split()
        if "page_header" in classes:
            chat = words_in(div)
        elif "preamble__entry" in classes and chat is None and div.getprevious() is not None:
            chat = f"#{words_in(div).rpartition(' / ')[2]}"
        elif "chatlog__message-container" in classes or {"message", "default"} <= set(classes):
            fields, named = _telegram(div) if "message" in classes else _discord(div)
            # Only the first of a run of messages names its sender.
            sender = named or sender
            number += 1
            yield number, fields | sender | {"source": chat}
    if not number and chat is None:
        raise InputError(
            "this page is no export from Telegram Desktop or DiscordChatExporter. Save it as .txt"
        )


def _parts(file: SavedFile) -> Iterator[str]:
    """The page, cut between messages: even a streaming HTML parser keeps all that it is fed."""
    held = ""
    for chunk in file.chunks():
        if start := _MESSAGE_START.search(chunk):
            yield held + chunk[: start.start()]
            held = chunk[start.start() :]
        else:
            held += chunk
    yield held


def _telegram(message: Any) -> tuple[dict[str, Any], dict[str, str] | None]:
    """The message, and its sender if it names one. Deleted accounts share a name, so they have none."""
    stamp = message.xpath("string(*[@class='body']/*[contains(@class, 'date')]/@title)")
    name = _words(message, "*[@class='body']/*[@class='from_name']").partition(" via @")[0]
    fields = {
        "text": _words(message, ".//div[@class='text']"),
        "time": parse_time(stamp, DateOrder.DAY_FIRST),
        "repost": bool(message.xpath(".//div[@class='forwarded body']")),
    }
    return fields, {"user": "" if name == "Deleted Account" else name} if name else None


def _discord(message: Any) -> tuple[dict[str, Any], dict[str, str] | None]:
    """The page spells dates in the exporter's locale, but a Discord id holds its own time."""
    id = message.get("data-message-id", "")
    own = _words(message, ".//*[contains(@class, 'chatlog__content')]/*[@class='chatlog__markdown-preserve']")
    forwarded = _words(message, ".//*[contains(@class, 'forwarded')]/*[@class='chatlog__markdown-preserve']")
    fields = {
        "text": own or forwarded,
        "time": (int(id) >> 22) + 1_420_070_400_000 if id.isdecimal() and len(id) < 21 else None,
        "repost": bool(forwarded and not own),
    }
    author = message.find(".//*[@class='chatlog__author']")
    if author is None:
        return fields, None
    return fields, {"user": author.get("title"), "account": author.get("data-user-id")}


def _words(message: Any, path: str) -> str:
    return "\n".join(map(words_in, message.xpath(path)))
