"""CSV, TSV and xlsx: find the header, wherever it stands, and read the rows under it."""

import csv
import re
import warnings
import zlib
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, time
from itertools import chain, islice
from typing import Any
from zipfile import BadZipFile

from ...core.errors import InputError
from .columns import find_columns, no_text_column
from .row import Record
from .saved import MAX_LINE_LENGTH, SavedFile

Cells = tuple[int, Sequence[Any]]
Header = tuple[int, dict[str, int]]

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
    from openpyxl import load_workbook

    with file.path.open("rb") as stream:
        try:
            with warnings.catch_warnings(action="ignore"):  # They are about styles.
                book = load_workbook(stream, read_only=True, data_only=True)
            found = False
            for sheet in book.worksheets:
                # Some exporters state a size of one cell, and openpyxl would stop there.
                sheet.reset_dimensions()  # pyright: ignore[reportAttributeAccessIssue]
                rows = enumerate(([_value(cell) for cell in row] for row in sheet.iter_rows()), 1)
                if records := _under_header(rows, file.column):
                    found = True
                    yield from records
        except (BadZipFile, KeyError, OSError, SyntaxError, EOFError, zlib.error):
            raise InputError("not a whole .xlsx workbook. Unpack it, or save it again as .xlsx") from None
    if not found:
        raise InputError(no_text_column(file.column))


def _value(cell: Any) -> Any:
    value = cell.value
    if isinstance(value, datetime) and value.time() == time() and "h" not in cell.number_format.lower():
        return value.date()
    return value.replace("_x000D_", "") if isinstance(value, str) else value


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
