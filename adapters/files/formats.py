"""Tells a file's format by its name and its first characters."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress

from ...core.errors import InputError
from .chat_text import is_text_export, read_text_export
from .columns import find_columns
from .json_files import read_json_document, read_json_lines
from .row import Record
from .saved import SavedFile
from .tables import read_delimited, read_workbook

_UNREADABLE = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office file. Save it as .xlsx or .csv",
    b"%PDF": "a PDF. Save its text as .txt",
    b"{\\rtf": "rich text. Save it as plain text",
    b"\x1f\x8b": "compressed. Unpack it first",
    b"\x89PNG": "a picture, and only text can be read",
    b"\xff\xd8\xff": "a picture, and only text can be read",
}
_MARKUP_SUFFIXES = (".xml", ".rss", ".atom", ".rdf", ".html", ".htm")
_MARKUP = re.compile(r"<(\?xml|!doctype|html[\s>]|rss[\s>]|feed[\s>]|rdf:)", re.IGNORECASE)
_HTML = re.compile(r"\A(?:(?!<rss|<feed|<rdf:).)*<(html|body|div)[\s>]", re.IGNORECASE | re.DOTALL)
_JSON_FEED = re.compile(r'\{.*"version"\s*:\s*"https?:[\\/]+jsonfeed\.org', re.DOTALL)
_JSON = re.compile(r'\{\s*"|\[\s*(\{|"|\]\s*$)')


def read_records(file: SavedFile, needs_columns: bool) -> Iterator[Record]:
    with file.path.open("rb") as stream:
        start = stream.read(8)
    for signature, what in _UNREADABLE.items():
        if start.startswith(signature):
            raise InputError(f"it is {what}")
    if start.startswith(b"PK\x03\x04"):
        return read_workbook(file)
    suffix, head = file.path.suffix.lower(), file.head
    if not head:
        return iter(())
    if is_text_export(head):
        return read_text_export(file)
    is_markup = suffix in _MARKUP_SUFFIXES or _MARKUP.match(head)
    if is_markup and _HTML.search(head[:2000]):
        from .chat_html import read_html_export

        return read_html_export(file)
    if is_markup or _JSON_FEED.match(head):
        from .saved_feeds import read_saved_feed

        return read_saved_feed(file)
    first_line = head.partition("\n")[0]
    if (suffix in (".jsonl", ".ndjson") and head[0] != "[") or _is_json_row(first_line, file.column):
        return read_json_lines(file)
    if suffix in (".json", ".jsonl", ".ndjson") or (suffix not in (".txt", ".csv") and _JSON.match(head)):
        return read_json_document(file)
    if needs_columns or file.column or suffix in (".csv", ".tsv") or _is_header(first_line):
        return read_delimited(file)
    return ((number, {"text": line}) for number, line in file.lines())


def _is_json_row(line: str, column: str | None) -> bool:
    with suppress(ValueError, RecursionError):
        value = json.loads(line)
        if isinstance(value, dict) and not isinstance(value.get("messages"), list):
            return "text" in find_columns(list(value), column)
    return False


def _is_header(line: str) -> bool:
    """Excel's "Unicode text" is a table named .txt, and a piped table has no name."""
    columns = find_columns(re.split(r"[\t,;]", line), None)
    return "text" in columns and (len(columns) > 1 or "\t" in line)
