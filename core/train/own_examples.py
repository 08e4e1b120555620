"""The model-written, model-labelled messages in `lexicons/examples`."""

import csv
from collections.abc import Iterator
from pathlib import Path

from ...lexicons import FOLDER
from ..assessment import Level, Post
from ..errors import ConfigError
from .examples import Example

_DIALECTS = ("zh-cantonese", "zh-mixed", "zh-taiwan")


def own_examples() -> list[Example]:
    examples = []
    for path in sorted((FOLDER / "examples").glob("*/*.tsv")):
        for number, row in enumerate(read_tsv(path), 2):
            if row["label"] not in tuple(Level) or not row["text"]:
                raise ConfigError(
                    f"{path}, line {number}: write one of {', '.join(Level)}, a tab, and the text"
                )
            examples.append(Example(Post(row["text"]), Level(row["label"]), _group(path), written=True))
    return examples


def _group(path: Path) -> str:
    """A file is one writer on one theme. The dialect folders retell each other, so they count as one."""
    return f"{'dialects' if path.parent.name in _DIALECTS else path.parent.name}/{path.stem}"


def read_tsv(path: Path) -> Iterator[dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        yield from csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
