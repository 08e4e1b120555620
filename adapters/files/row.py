"""What every format is read into."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ...core.assessment import Level, Post

# A table's row, with its number.
type Cells = tuple[int, Sequence[Any]]
# A line or item number, with raw values under the names in `columns.NAMES`. A workbook adds the `sheet`,
# and a chat export the sender's `account`.
type Record = tuple[int, Mapping[str, Any]]


@dataclass(frozen=True, slots=True)
class Row:
    """A post and where it stood. `line` is the line, the sheet's row, or the place in an export or feed."""

    post: Post
    label: Level | None = None
    source: str = ""
    link: str | None = None
    line: int = 0
