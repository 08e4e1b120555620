"""CSV, TSV and xlsx: find the header, wherever it stands, and read the rows under it."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from ...core.errors import InputError
from .columns import find_columns, no_text_column
from .row import Cells, Record
from .saved import MAX_LINE_LENGTH, SavedFile

type Header = tuple[int, dict[str, int]]

_HEADER_SEARCH_ROWS = 30
_FENCE = re.compile(r"```\w*\s*")


def read_delimited(file: SavedFile) -> Iterator[Record]:
    separator = find_separator(file)
    if separator is None:
        raise InputError(no_text_column(file.column))
    lines = (line for line in file.lines() if not _FENCE.fullmatch(line[1]))
    yield from _under_header(_split(lines, separator), file.column, separator) or ()


def find_separator(file: SavedFile) -> str | None:
    """The separator under which the top of the file shows the fullest header."""
    top = list(islice(file.lines(), _HEADER_SEARCH_ROWS))
    fits: dict[str, tuple[int, int]] = {}
    for separator in "\t,;|" if file.path.suffix.lower() == ".tsv" else ",\t;|":
        rows = list(_split(top, separator))
        if header := _find_header(rows, file.column):
            fits[separator] = len(header[1]), len(rows[header[0]][1])
    return max(fits, key=fits.__getitem__, default=None)


def read_workbook(file: SavedFile) -> Iterator[Record]:
    """Every sheet that has a text column."""
    from .xlsx import open_sheets

    found = False
    with open_sheets(file.path) as sheets:
        for name, rows in sheets.items():
            if records := _under_header(rows, file.column):
                found = True
                for line, fields in records:
                    yield line, {**fields, "sheet": name} if len(sheets) > 1 else fields
    if not found:
        raise InputError(no_text_column(file.column))


def _split(lines: Iterable[tuple[int, str]], separator: str) -> Iterator[Cells]:
    """Rows of cells. A quote that breaks the rules of CSV is text, so it cannot swallow later rows."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_LENGTH))
    unread = iter(lines)
    again: deque[tuple[int, str]] = deque()
    taken: list[tuple[int, str]] = []

    def take() -> str | None:
        line = again.popleft() if again else next(unread, None)
        if line:
            taken.append(line)
        return line and line[1]

    while True:
        try:
            for cells in csv.reader(
                iter(take, None), delimiter=separator, skipinitialspace=True, strict=True
            ):
                yield taken[0][0], cells
                taken.clear()
            return
        except csv.Error:
            yield taken[0][0], taken[0][1].rstrip("\n").split(separator)
            again.extendleft(reversed(taken[1:]))
            taken.clear()


def _find_header(rows: list[Cells], column: str | None) -> Header | None:
    """Of the rows that name a text column, the first with the most known names: a title may be "Messages"."""
    headers = ((place, find_columns(cells, column)) for place, (_, cells) in enumerate(rows))
    return max((h for h in headers if "text" in h[1]), key=lambda h: len(h[1]), default=None)


def _under_header(rows: Iterator[Cells], column: str | None, separator: str = "") -> Iterator[Record] | None:
    top = list(islice(rows, _HEADER_SEARCH_ROWS))
    header = _find_header(top, column)
    if header is None:
        return None
    place, columns = header
    return _records(chain(top[place + 1 :], rows), top[place][1], columns, separator)


def _records(
    rows: Iterable[Cells], names: Sequence[Any], columns: dict[str, int], separator: str
) -> Iterator[Record]:
    width = len(names)
    for line, cells in rows:
        if width > 1 and cells == names:  # Files joined end to end repeat their header.
            continue
        if separator and len(cells) > width and any(cell.strip() for cell in cells[width:]):
            if width > 1:
                raise InputError(
                    f"line {line} has {len(cells)} cells under a header of {width}. "
                    f"Put quotes around a text that holds {separator!r}"
                )
            cells = [f"{separator} ".join(cells)]
        yield line, {field: cells[place] for field, place in columns.items() if place < len(cells)}
