"""JSON Lines, and JSON documents of any size: a list of rows, or a chat export."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import ijson

from ...core.errors import InputError
from .chat_json import discord_message, telegram_message
from .columns import find_columns
from .row import Record
from .saved import SavedFile

_ROW_LISTS = {"item", "data.item", "rows.item", "posts.item"}
_MESSAGE_LISTS = {"messages.item", "chats.list.item.messages.item", "left_chats.list.item.messages.item"}
_TELEGRAM_KEYS = {"from_id", "actor", "text_entities"}
_ESCAPE = re.compile(r"\\[\\x]")


def read_json_lines(file: SavedFile) -> Iterator[Record]:
    for number, line in file.lines():
        line = line.strip().removesuffix(",")
        if line and not line.startswith(("//", "```")):
            try:
                value = json.loads(line, strict=False)
            except ValueError, RecursionError:
                raise InputError(f"line {number} is not JSON. Each line must be one whole object") from None
            yield number, _fields(value, file.column)


def read_json_document(file: SavedFile) -> Iterator[Record]:
    chat: dict[str, Any] = {}
    number, has_list = 0, False
    events = ijson.parse(ijson.from_iter(_mended(file.chunks())), multiple_values=True)
    try:
        for prefix, event, value in events:
            if prefix in _ROW_LISTS or prefix in _MESSAGE_LISTS:
                number += 1
                item = _build(events, prefix, event, value)
                yield number, _item_fields(item, chat, file.column)
            elif event == "start_array":
                has_list |= f"{prefix}.item".lstrip(".") in _ROW_LISTS | _MESSAGE_LISTS
            elif prefix == "" and event == "end_map" and not has_list:
                raise InputError(
                    "no list of messages in this JSON. Give a list of objects with a text, one object "
                    "a line, or an export from Telegram Desktop or DiscordChatExporter"
                )
            elif event == "start_map" and prefix.endswith("chats.list.item"):
                chat.clear()  # Saved Messages has no name, and must not take the last chat's.
            elif prefix.endswith(("id", "name", "type")):
                chat[prefix.rpartition("chats.list.item.")[2]] = value
    except ijson.JSONError:
        raise InputError(f"the JSON is broken or cut short after item {number}. Save it again") from None


def _mended(chunks: Iterator[str]) -> Iterator[bytes]:
    r"""Telegram Desktop writes a control character as \x01, which is not JSON."""
    for chunk in chunks:
        while chunk.endswith("\\") and (more := next(chunks, "")):
            chunk += more
        if "\\x" in chunk:
            chunk = _ESCAPE.sub(lambda escape: escape[0].replace("x", "u00"), chunk)
        yield chunk.encode()


def _build(events: Iterator[tuple[str, str, Any]], prefix: str, event: str, value: Any) -> Any:
    if not event.startswith("start_"):
        return value
    builder, end = ijson.ObjectBuilder(), event.replace("start", "end")
    builder.event(event, value)
    for inner, event, value in events:
        if event == end and inner == prefix:
            break
        builder.event(event, value)
    return builder.value


def _item_fields(item: Any, chat: dict[str, Any], column: str | None) -> dict[str, Any]:
    if isinstance(item, dict):
        if isinstance(item.get("author"), dict) and {"content", "timestamp"} <= item.keys():
            return discord_message(item, chat)
        is_telegram = {"type", "date"} <= item.keys() and not _TELEGRAM_KEYS.isdisjoint(item)
        if is_telegram or (item.get("type") == "unsupported" and "id" in chat):
            return telegram_message(item, chat)
    return _fields(item, column)


def _fields(value: Any, column: str | None) -> dict[str, Any]:
    if not isinstance(value, dict):
        return {"text": value}
    keys = _keys(tuple(value), column)
    if value and "text" not in keys:
        return {"textless": True}
    return {field: value[key] for field, key in keys.items()}


@lru_cache(maxsize=64)
def _keys(names: tuple[str, ...], column: str | None) -> dict[str, str]:
    return {field: names[place] for field, place in find_columns(names, column).items()}
