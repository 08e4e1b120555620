"""`nightlight scan`."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ...core.errors import InputError
from .options import TOP, Column, Dates, Encoding, Html, JsonLines, RulesOnly, Top

if TYPE_CHECKING:
    from ...adapters.files import Row

_CHUNK_CHARACTERS = 200_000


def scan(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Files, or - for standard input.")],
    as_json: JsonLines = False,
    html: Html = None,
    rules_only: RulesOnly = False,
    top: Top = TOP,
    column: Column = None,
    encoding: Encoding = None,
    dates: Dates = None,
) -> None:
    """Rank the messages in text files, tables, saved feeds and chat exports."""
    for path in files:
        if path.is_dir():
            pattern = "*.html" if any(path.glob("*.html")) else "*.json"
            raise InputError(f"{path} is a folder. Name the files in it, as in {path / pattern}")
        if str(path) != "-" and not path.exists():
            raise InputError(f"{path}: there is no such file")

    from ...adapters.files import read_rows
    from ...core.detect.authors import Authors
    from .loading import load_detector
    from .results import Results

    results = Results(as_json, html, files)
    failed: list[Path] = []

    def rows() -> Iterator[Row]:
        """A broken file costs only the rest of itself."""
        for path in files:
            count = 0
            try:
                for row in read_rows(path, column=column, encoding=encoding, dates=dates):
                    count += 1
                    yield row
                if not count:
                    results.note(f"{path} holds no messages")
            except InputError as error:
                failed.append(path)
                results.note(f"{error}. Only the {count:,} before that were read" if count else str(error))

    authors = Authors(load_detector(rules_only))
    with results.progress() as show:
        for chunk in _chunks(rows()):
            for row, assessment in zip(chunk, authors.assess_many(row.post for row in chunk), strict=True):
                results.add(row, assessment)
            show(f"{results.findings.read:,} read, {results.findings.flagged:,} flagged", 0, None)
    if results.findings.read or not failed:
        names = ", ".join(path.name for path in files[:3])
        results.finish(names if len(files) <= 3 else f"{names} and {len(files) - 3} more", top)
    if failed:
        raise typer.Exit(1)


def _chunks(rows: Iterable[Row]) -> Iterator[list[Row]]:
    chunk, size = [], 0
    for row in rows:
        chunk.append(row)
        size += len(row.post.text) + 20
        if size >= _CHUNK_CHARACTERS:
            yield chunk
            chunk, size = [], 0
    yield chunk
