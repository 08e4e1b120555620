"""The gravest findings of a scan, search or crawl, in bounded memory."""

import heapq
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace

from ...core.assessment import Assessment, Cue, Level
from ..files.row import Row

MAX_FINDINGS = 5000

_KEPT_LENGTH = 4000
# Controls move a terminal's cursor, and direction marks reorder whatever follows them.
UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")

# Words, with the group of the cue that they are, if any.
type Piece = tuple[str, str | None]


def printable(text: str) -> str:
    return UNPRINTABLE.sub("\ufffd", text.replace("\r", " "))


def gravity(assessment: Assessment) -> tuple[int, float]:
    """What findings are ranked by: the level, then the score that belongs to it."""
    distress = assessment.level is Level.DISTRESS
    return assessment.level.rank, assessment.distress if distress else assessment.score


@dataclass(frozen=True, slots=True)
class Finding:
    """A long text is kept only as its `pieces`."""

    row: Row
    assessment: Assessment
    pieces: list[Piece]
    glimpse: list[Piece]


class Findings:
    def __init__(self) -> None:
        self.counts: Counter[Level] = Counter()
        # What was not read, or read only in part.
        self.notes: list[str] = []
        self._gravest: list[tuple[tuple[int, float, int], Finding]] = []
        self._met = 0

    @property
    def read(self) -> int:
        return self.counts.total()

    @property
    def flagged(self) -> int:
        return self.read - self.counts[Level.NONE]

    def add(self, row: Row, assessment: Assessment) -> None:
        self.counts[assessment.level] += 1
        if assessment.level is Level.NONE:
            return
        self._met += 1
        rank = *gravity(assessment), -self._met
        if len(self._gravest) == MAX_FINDINGS:
            if rank < self._gravest[0][0]:
                return
            heapq.heappop(self._gravest)
        text, cues = row.post.text, assessment.cues
        finding = Finding(
            replace(row, post=replace(row.post, text="")),
            replace(assessment, cues=()),
            pieces(text, cues, _KEPT_LENGTH),
            pieces(text, cues, 240),
        )
        heapq.heappush(self._gravest, (rank, finding))

    def ranked(self) -> list[Finding]:
        return [finding for _, finding in sorted(self._gravest, reverse=True)]


def pieces(text: str, cues: Iterable[Cue], length: int) -> list[Piece]:
    """The text cut at its cues. One longer than `length` keeps the words around them."""
    marked: list[Piece] = []
    at = 0
    for cue in sorted(cues, key=lambda cue: (cue.start, -cue.end)):
        if cue.end > at:
            marked += (text[at : cue.start], None), (text[max(at, cue.start) : cue.end], cue.group)
            at = cue.end
    marked.append((text[at:], None))
    if len(text) > length:
        marked = _shortened(marked, length)
    return [(printable(words), group) for words, group in marked if words]


def _shortened(marked: list[Piece], length: int) -> list[Piece]:
    if len(marked) == 1:
        return [(f"{marked[0][0][:length]}…", None)]
    margin = max(20, length // len(marked))
    kept: list[Piece] = []
    for place, (words, group) in enumerate(marked):
        if length <= 0:
            return [*kept, ("…", None)]
        if group is None and len(words) > 2 * margin:
            after_cue = words[:margin] if place else ""
            words = f"{after_cue} … {words[-margin:] if place < len(marked) - 1 else ''}"
        kept.append((words, group))
        length -= len(words)
    return kept
