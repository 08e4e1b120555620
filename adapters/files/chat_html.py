"""Messages as Telegram Desktop and DiscordChatExporter write them in HTML, which is their default."""

from collections.abc import Iterator
from typing import Any

from lxml import etree  # pyright: ignore[reportAttributeAccessIssue]

from ...core.errors import InputError
from ..dates import DateOrder, parse_time
from ..markup import words_in
from .row import Record
from .saved import SavedFile


def read_html_export(file: SavedFile) -> Iterator[Record]:
    chat = user = None
    number = 0
    for div in _closed_divs(file):
        classes = div.get("class", "").split()
        if "page_header" in classes:
            chat = words_in(div)
        elif "preamble__entry" in classes and chat is None and div.getprevious() is not None:
            chat = f"#{words_in(div).rpartition(' / ')[2]}"
        elif "chatlog__message-container" in classes or {"message", "default"} <= set(classes):
            fields = _telegram(div) if "message" in classes else _discord(div)
            # Only the first of a run of messages names its sender.
            user = fields["user"] or user
            number += 1
            yield number, fields | {"user": user, "source": chat}
            _forget(div)
        elif "chatlog__message-group" in classes:
            _forget(div)
    if not number and chat is None:
        raise InputError(
            "this page is no export from Telegram Desktop or DiscordChatExporter. Save it as .txt"
        )


def _closed_divs(file: SavedFile) -> Iterator[Any]:
    parser = etree.HTMLPullParser(events=("end",), tag="div", remove_comments=True)
    for chunk in file.chunks():
        parser.feed(chunk)
        yield from (div for _, div in parser.read_events())
    parser.close()
    yield from (div for _, div in parser.read_events())


def _forget(div: Any) -> None:
    div.clear()
    while div.getprevious() is not None:
        del div.getparent()[0]


def _telegram(message: Any) -> dict[str, Any]:
    stamp = message.xpath("string(*[@class='body']/*[contains(@class, 'date')]/@title)")
    return {
        "text": _words(message, ".//div[@class='text']"),
        "time": parse_time(stamp, DateOrder.DAY_FIRST),
        "repost": bool(message.xpath(".//div[@class='forwarded body']")),
        "user": _words(message, "*[@class='body']/*[@class='from_name']"),
    }


def _discord(message: Any) -> dict[str, Any]:
    """The page spells dates in the exporter's locale, but a Discord id holds its own time."""
    id = message.get("data-message-id", "")
    own = _words(message, ".//*[contains(@class, 'chatlog__content')]/*[@class='chatlog__markdown-preserve']")
    forwarded = _words(message, ".//*[contains(@class, 'forwarded')]/*[@class='chatlog__markdown-preserve']")
    return {
        "text": own or forwarded,
        "time": (int(id) >> 22) + 1_420_070_400_000 if id.isdecimal() and len(id) < 21 else None,
        "repost": bool(forwarded and not own),
        "user": message.xpath("string(.//*[@class='chatlog__author']/@title)"),
    }


def _words(message: Any, path: str) -> str:
    return "\n".join(map(words_in, message.xpath(path)))
