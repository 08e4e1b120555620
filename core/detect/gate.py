"""Chooses the passages of a text that are worth reading in full."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..assessment import Post
from ..text import normalise
from .first_pass import first_margins
from .linear import ALERT, DISTRESS, LinearSvm
from .passages import Passage, cut, language_of
from .rules import Rules
from .rules.reading import Weighing

# The first pass and the rules read every piece; each passes on this many windows, and as many sentences.
_MOST_PIECES = 3

# How far a normalised text is above the gate, for an alert and for distress.
type Leads = tuple[float, float]


class Candidate(NamedTuple):
    passage: Passage
    # The first pass's.
    margins: np.ndarray


class Gate:
    def __init__(self, first_pass: LinearSvm, thresholds: np.ndarray, rules: Rules) -> None:
        self._first_pass, self._rules = first_pass, rules
        self._thresholds: list[list[float]] = thresholds.tolist()

    def leads(self, text: str, margins: Sequence[float]) -> Leads:
        alert, distress = self._thresholds[language_of(text)]
        return margins[ALERT] - alert, margins[DISTRESS] - distress

    def admits(self, text: str, leads: Leads) -> tuple[bool, Weighing | None]:
        """Whether it passes, and the rules' work if it took them to decide that."""
        if leads[ALERT] >= 0 or leads[DISTRESS] >= 0:
            return True, None
        weighing = self._rules.weigh_if_cued(text)
        return weighing is not None, weighing

    def candidates(self, post: Post, text: str) -> tuple[list[Candidate], list[Candidate]]:
        """The most telling windows and sentences of a normalised text."""
        windows, sentences = cut(text)
        whole = len(windows) == 1
        if whole:
            sentences = list(filter(self._rules.holds_cue, sentences))

        def read(pieces: list[str], excerpt: bool) -> Iterator[Candidate]:
            for piece, margins in zip(
                pieces, first_margins(self._first_pass, pieces) if pieces else (), strict=True
            ):
                if self.admits(piece, self.leads(piece, margins.tolist()))[0]:
                    source, normalised = (post.text, text) if piece == text else (piece, normalise(piece))
                    yield Candidate(Passage(source, normalised, post, self._rules, excerpt), margins)

        def stands_out(sentence: Candidate) -> bool:
            """Out of its context a sentence often misleads, so it needs more than the gate asks."""
            return (not whole and sentence.margins[ALERT] >= 0) or sentence.passage.reading.risk >= 0.5

        return _best(list(read(windows, False))), _best(list(filter(stands_out, read(sentences, True))))


def _best(admitted: list[Candidate]) -> list[Candidate]:
    if len(admitted) <= _MOST_PIECES:
        return admitted
    by_margin = sorted(admitted, key=lambda found: -found.margins[ALERT])
    by_rules = sorted(by_margin, key=lambda found: -found.passage.reading.risk)
    return list({id(found): found for found in by_margin[:_MOST_PIECES] + by_rules[:_MOST_PIECES]}.values())
