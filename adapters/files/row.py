"""What every format is read into."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ...core.assessment import Level, Post

# A line or item number, with raw values under the names in `columns.NAMES`.
Record = tuple[int, Mapping[str, Any]]


@dataclass(frozen=True, slots=True)
class Row:
    """A post and where it stood. `line` is the line, the sheet's row, or the place in an export or feed."""

    post: Post
    label: Level | None = None
    source: str = ""
    link: str | None = None
    line: int = 0
