"""Messages as DiscordChatExporter writes them in plain text."""

import re
from collections.abc import Iterator
from itertools import chain

from .row import Record
from .saved import SavedFile

_RULE = "=" * 62
# The date is spelled in the exporter's locale.
_HEADING = re.compile(r"\[(?P<time>\d+\D{1,2}\d+\D{1,2}\d+[^\]]{1,12}\d[:.]\d\d[^\]]{0,8})\] (?P<user>.+)")
_SECTIONS = ("{Attachments}", "{Embed}", "{Stickers}", "{Reactions}")


def is_text_export(head: str) -> bool:
    return head.startswith(f"{_RULE}\nGuild: ")


def read_text_export(file: SavedFile) -> Iterator[Record]:
    chat = heading = None
    start, last, is_own = 0, "", False
    words: list[str] = []
    for number, line in chain(file.lines(), [(0, "")]):
        line = line.rstrip("\n")
        new = None if last else _HEADING.fullmatch(line)
        if new or not number:
            if heading:
                fields = {"time": heading["time"], "user": heading["user"].removesuffix(" (pinned)")}
                yield start, fields | {"text": "\n".join(words), "source": chat}
            heading, start, words, is_own = new, number, [], bool(new)
        elif line in _SECTIONS and not last:
            is_own = False
        elif line == _RULE or (last == _RULE and line.startswith("Exported ")):
            pass
        elif is_own:
            words.append(line)
        elif chat is None and line.startswith("Channel: "):
            chat = f"#{line.removeprefix('Channel: ').rpartition(' / ')[2]}"
        last = line
