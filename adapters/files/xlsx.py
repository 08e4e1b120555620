"""The cells of an .xlsx workbook, a row at a time.

Spreadsheet libraries load a workbook's whole table of texts. Here it goes to a temporary database instead.
"""

import posixpath
import sqlite3
import zlib
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager, suppress
from datetime import datetime, time
from functools import lru_cache
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from lxml import etree  # pyright: ignore[reportAttributeAccessIssue]
from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format
from openpyxl.utils import column_index_from_string
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel
from openpyxl.utils.escape import unescape

from ...core.errors import InputError
from .row import Cells

_DAMAGE = (BadZipFile, EOFError, LookupError, RuntimeError, SyntaxError, ValueError, zlib.error)


@contextmanager
def open_sheets(path: Path) -> Generator[dict[str, Iterator[Cells]]]:
    """Each sheet's rows, by its name."""
    try:
        # With no name, SQLite keeps the database in an unlinked file that only its owner could open.
        with ZipFile(path) as archive, closing(sqlite3.connect("")) as texts:
            yield _Workbook(archive, texts).sheets
    except InputError:
        raise
    except sqlite3.OperationalError as error:
        raise InputError(f"its texts need room in the temporary folder: {error}") from None
    except _DAMAGE:
        raise InputError("not a whole .xlsx workbook. Unpack it, or save it again as .xlsx") from None


class _Workbook:
    def __init__(self, archive: ZipFile, texts: sqlite3.Connection) -> None:
        self._archive, self._texts = archive, texts
        self._shared_text = lru_cache(maxsize=1024)(self._look_up)
        [main] = self._parts("", "officeDocument").values()
        book = self._parse(main)
        self._epoch = WINDOWS_EPOCH
        if any(one.get("date1904") in ("1", "true") for one in book.iter("{*}workbookPr")):
            self._epoch = MAC_EPOCH
        self._date_formats: dict[str, str] = {}
        for part in self._parts(main, "styles").values():
            self._date_formats = _date_formats(self._parse(part))
        texts.execute("CREATE TABLE texts (number INTEGER PRIMARY KEY, text TEXT)")
        for part in self._parts(main, "sharedStrings").values():
            entries = map(_text_of, self._stream(part, "si", "sst"))
            texts.executemany("INSERT INTO texts VALUES (?, ?)", enumerate(entries))
        parts = self._parts(main, "worksheet")
        self.sheets = {
            sheet.get("name", ""): self._rows(parts[id])
            for sheet in book.iter("{*}sheet")
            if (id := sheet.xpath("string(@*[local-name()='id'])")) in parts
        }
        if not self.sheets:
            raise LookupError

    def _parse(self, part: str) -> Any:
        with self._archive.open(part) as source:
            return etree.parse(source).getroot()

    def _parts(self, owner: str, kind: str) -> dict[str, str]:
        """The archive's members of one kind that another refers to, by their ids."""
        folder, name = posixpath.split(owner)
        return {
            link.get("Id"): posixpath.normpath(posixpath.join(folder, link.get("Target", ""))).lstrip("/")
            for link in self._parse(posixpath.join(folder, "_rels", f"{name}.rels")).iter("{*}Relationship")
            if link.get("Type", "").endswith(f"/{kind}")
        }

    def _stream(self, part: str, tag: str, within: str) -> Iterator[Any]:
        """Each element is dropped once it is read. What follows them, such as links, is never loaded."""
        with self._archive.open(part) as source:
            for _, element in etree.iterparse(source, tag=(f"{{*}}{tag}", f"{{*}}{within}")):
                if element.tag.endswith(within):
                    return
                yield element
                while element.getprevious() is not None:
                    del element.getparent()[0]

    def _rows(self, part: str) -> Iterator[Cells]:
        number = 0
        for row in self._stream(part, "row", "sheetData"):
            number = int(float(row.get("r", number + 1)))
            cells: list[Any] = []
            for cell in row.iterchildren("{*}c"):
                if place := cell.get("r"):  # Empty cells are left out.
                    cells += [None] * (column_index_from_string(place.rstrip("0123456789")) - 1 - len(cells))
                cells.append(self._value(cell))
            yield number, cells

    def _value(self, cell: Any) -> Any:
        kind, value = cell.get("t", "n"), None
        for child in cell:
            if child.tag.endswith("}v"):
                value = child.text
            elif child.tag.endswith("}is"):
                return _unescaped(_text_of(child))
        if value is None:
            return None
        if kind == "s":
            return self._shared_text(int(value))
        if kind == "n" and (shown_as := self._date_formats.get(cell.get("s", "0"))):
            with suppress(ValueError, OverflowError):
                moment = from_excel(float(value), self._epoch)
                if isinstance(moment, datetime) and moment.time() == time() and "h" not in shown_as:
                    return moment.date()
                return moment
        return _unescaped(value)

    def _look_up(self, number: int) -> str:
        [(text,)] = self._texts.execute("SELECT text FROM texts WHERE number = ?", (number,))
        return _unescaped(text)


def _date_formats(styles: Any) -> dict[str, str]:
    """A date is a number, told only by its cell's style."""
    own = {int(one.get("numFmtId", -1)): one.get("formatCode") for one in styles.iterfind("{*}numFmts/*")}
    formats = BUILTIN_FORMATS | own
    used = (formats.get(int(style.get("numFmtId", 0))) for style in styles.iterfind("{*}cellXfs/*"))
    return {str(number): code.lower() for number, code in enumerate(used) if code and is_date_format(code)}


def _text_of(entry: Any) -> str:
    """Formatted text comes in runs, and pronunciation guides stand beside them."""
    if len(entry) == 1 and not len(only := entry[0]):
        return only.text or ""
    return "".join([run.text or "" for run in entry.iter("{*}t") if not run.getparent().tag.endswith("}rPh")])


def _unescaped(text: str) -> str:
    return unescape(text).replace("\r\n", "\n")
