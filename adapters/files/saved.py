"""A file on disk, with the way to read it as text."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import TextIO

from ...core.errors import LimitError
from ..charsets import encoding_of

HEAD_SIZE = 1 << 17
# Room for the longest text with each character written as a JSON escape.
MAX_LINE_LENGTH = 4_000_000


@dataclass
class SavedFile:
    path: Path
    column: str | None = None
    given_encoding: str | None = None

    @cached_property
    def encoding(self) -> str:
        if self.given_encoding:
            return self.given_encoding
        with self.path.open("rb") as file:
            return encoding_of(file)

    @property
    def guessed_encoding(self) -> str | None:
        """The encoding that it was read in, if that is one which its bytes cannot prove."""
        found = vars(self).get("encoding", "ascii")
        return None if self.given_encoding or found.startswith(("ascii", "utf")) else found

    @cached_property
    def head(self) -> str:
        with self.open() as file:
            return file.read(HEAD_SIZE).lstrip("\ufeff \t\n")

    def open(self) -> TextIO:
        return self.path.open(encoding=self.encoding)

    def chunks(self) -> Iterator[str]:
        with self.open() as file:
            yield from iter(partial(file.read, HEAD_SIZE), "")

    def lines(self) -> Iterator[tuple[int, str]]:
        with self.open() as file:
            for number, line in enumerate(iter(partial(file.readline, MAX_LINE_LENGTH), ""), 1):
                if len(line) == MAX_LINE_LENGTH:
                    raise LimitError(f"line {number} is longer than {MAX_LINE_LENGTH:,} characters. Split it")
                # Files joined end to end have a byte-order mark at each seam.
                yield number, line.removeprefix("\ufeff")
