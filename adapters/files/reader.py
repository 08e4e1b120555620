"""Streams the rows of a file, whatever its format."""

import logging
import re
import shutil
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ...core.assessment import MAX_TEXT_LENGTH, Level, Post
from ...core.errors import InputError, LimitError
from ..dates import DateOrder, orders_that_fit, parse_time
from ..links import web_link
from ..markup import plain, titled
from .columns import no_text_column
from .formats import read_records
from .row import Row
from .saved import SavedFile

log = logging.getLogger(__name__)

_LEVELS = {level.value: level for level in Level}
_YES = ("true", "yes", "y", "t", "1", "1.0", "是")
_NO = ("false", "no", "n", "f", "0", "0.0", "否")
_CLOCK = re.compile(r"\d{1,2}:\d\d")


def read_rows(
    path: Path | str,
    *,
    labelled: bool = False,
    column: str | None = None,
    encoding: str | None = None,
    dates: DateOrder | None = None,
) -> Iterator[Row]:
    """Each row that has a text, in order; `-` is standard input. With `labelled`, each needs a level."""
    name = "standard input" if str(path) == "-" else str(path)
    try:
        "".encode(encoding or "utf-8")
    except LookupError:
        raise InputError(f'"{encoding}" is no encoding. Try utf-8, gb18030, big5 or utf-16') from None
    try:
        with _on_disk(Path(path)) as stored:
            yield from _Reading(SavedFile(stored, column, encoding), Path(name).name, labelled, dates).rows()
    except OSError as error:
        raise InputError(f"{name}: {error.strerror}") from None
    except UnicodeError:
        raise InputError(
            f"{name}: it is not text in one encoding. Save it as UTF-8, or give its encoding with --encoding"
        ) from None
    except InputError as error:
        raise type(error)(f"{name}: {error}") from None


@contextmanager
def _on_disk(path: Path) -> Iterator[Path]:
    """A pipe can be read only once, and telling its format takes a second look."""
    if str(path) != "-" and path.is_file():
        yield path
        return
    with TemporaryDirectory() as folder:
        copy = Path(folder, "piped")
        with (
            nullcontext(sys.stdin.buffer) if str(path) == "-" else path.open("rb") as pipe,
            copy.open("wb") as to,
        ):
            shutil.copyfileobj(pipe, to)
        yield copy


class _Reading:
    def __init__(self, file: SavedFile, name: str, labelled: bool, order: DateOrder | None) -> None:
        self._file, self._name, self._labelled, self._order = file, name, labelled, order
        self._warned: set[str] = set()
        self._accounts: dict[str, str] = {}

    def rows(self) -> Iterator[Row]:
        name, textless, has_text = plain(self._name), 0, False
        for line, fields in read_records(self._file, self._labelled):
            has_text = has_text or "text" in fields
            textless = textless or ("textless" in fields and line)
            if not (text := self._words(line, fields)):
                continue
            post = Post(text, self._time(line, fields), self._repost(line, fields), self._user(fields))
            label = self._label(line, fields) if self._labelled else None
            place = f"{name} ({fields['sheet']})" if "sheet" in fields else name
            yield Row(post, label, plain(fields.get("source")) or place, web_link(fields.get("link")), line)
        if guess := self._file.guessed_encoding:
            log.warning(
                "%s is not UTF-8, and was read as %s. If that is wrong, give --encoding.", name, guess
            )
        if textless and not has_text:
            raise InputError(no_text_column(self._file.column))
        if textless:
            log.warning("%s: row %d has no key for a text. Such rows are skipped.", name, textless)

    def _words(self, line: int, fields: Mapping[str, Any]) -> str:
        if isinstance(fields.get("text"), dict | list):
            raise InputError(f"row {line}: the text is a list or an object. Name another key with --column")
        text = titled(plain(fields.get("title")), plain(fields.get("text")))
        if len(text) > MAX_TEXT_LENGTH:
            raise LimitError(f"the text on line {line} is over {MAX_TEXT_LENGTH:,} characters. Split it")
        return text

    def _user(self, fields: Mapping[str, Any]) -> str | None:
        """Two people in a chat can share a name, and neither's posts may weigh on the other's."""
        name, account = plain(fields.get("user")), plain(fields.get("account"))
        if name and account and self._accounts.setdefault(name, account) != account:
            return f"{name} ({account})"
        return name or account or None

    def _label(self, line: int, fields: Mapping[str, Any]) -> Level:
        level = _LEVELS.get(plain(fields.get("label")).lower())
        if level is None:
            raise InputError(f'line {line} needs a "label" that is one of {", ".join(Level)}')
        return level

    def _repost(self, line: int, fields: Mapping[str, Any]) -> bool | None:
        value = plain(fields.get("repost")).lower()
        if value in _YES or value in _NO:
            return value in _YES
        if value:
            self._warn(line, "repost", "true or false")
        return None

    def _time(self, line: int, fields: Mapping[str, Any]) -> datetime | None:
        if (value := _when(fields)) in (None, ""):
            return None
        if self._order is None and orders_that_fit(value):
            self._order = self._settle_order(line, value)
        if time := parse_time(value, self._order):
            return time.replace(tzinfo=None)
        self._warn(line, "time", "a date like 2024-01-31 23:15")
        return None

    def _settle_order(self, line: int, value: str) -> DateOrder:
        """One date like 31/01/2024, anywhere in the file, tells how to read 01/02/2024."""
        for _, fields in read_records(self._file, self._labelled):
            if len(orders := orders_that_fit(_when(fields))) == 1:
                return orders.pop()
        raise InputError(
            f"the date {value.split()[0][:10]} on line {line} can be read two ways. "
            "Add --dates day-first or --dates month-first"
        )

    def _warn(self, line: int, field: str, expected: str) -> None:
        if field not in self._warned:
            self._warned.add(field)
            message = "%s: the %s on line %d is not %s. Such rows are read without it."
            log.warning(message, self._name, field, line, expected)


def _when(fields: Mapping[str, Any]) -> Any:
    day, time = fields.get("date"), fields.get("time")
    if day and time and _CLOCK.match(str(time)):
        return f"{str(day).removesuffix(' 00:00:00')} {time}"
    return time or day
