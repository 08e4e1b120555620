"""A text with its matches, arranged so that a rule can ask what stands around a cue."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from ...text import split_sentences
from ...text.characters import HAN
from .terms import CUE_KINDS, RISK_KINDS, Match

_CLAUSE_BREAK = re.compile(
    rf"[,.!?;:。\n()]|(?<=[{HAN}]) |\b(?:but|because|cause|cuz)\b|但是?|可是|因为|然后"
)
_HAN = re.compile(f"[{HAN}]")
_LATIN_WORD = re.compile("[a-z]+")
# Of overlapping words of one family only the longest counts: "my friend" is not also "my".
_FAMILIES = {
    **dict.fromkeys(("self", "other", "you"), "person"),
    **dict.fromkeys(("not", "not_negating"), "negation"),
    **dict.fromkeys(("imminent", "lasting", "still", "past"), "time"),
}
_LONGEST_LOOKALIKE = 12
_LONG_TEXT = 600
_REACH_IN_WORDS, _REACH_IN_RUN_ON, _LONGEST_SENTENCE = 16, 3, 30
_LETTERS_PER_WORD, _HAN_PER_WORD = 5, 2


class Scene:
    def __init__(self, text: str, matches: list[Match]) -> None:
        self.text = text
        self.matches = matches
        self.is_long = len(text) > _LONG_TEXT
        self.cues = [match for match in matches if match.term.kind in CUE_KINDS]
        self._cue_starts = [cue.start for cue in self.cues]
        self._kinds: dict[str, list[Match]] = defaultdict(list)
        reached: dict[str, int] = {}
        lookalike_end = 0
        for match in matches:
            kind = match.term.kind
            family = _FAMILIES.get(kind, kind)
            if kind == "lookalike":
                lookalike_end = max(lookalike_end, match.end)
            elif kind in CUE_KINDS or match.end <= lookalike_end:
                continue
            if match.end > reached.get(family, 0):
                reached[family] = match.end
                self._kinds[kind].append(match)
        self._starts = {kind: [match.start for match in found] for kind, found in self._kinds.items()}

    @cached_property
    def sentences(self) -> list[tuple[int, int]]:
        return split_sentences(self.text)

    @cached_property
    def _sentence_edges(self) -> list[int]:
        return [0, *(start for start, _ in self.sentences[1:]), len(self.text)]

    @cached_property
    def _clause_edges(self) -> list[int]:
        return [0, *(match.end() for match in _CLAUSE_BREAK.finditer(self.text)), len(self.text)]

    def has(self, kind: str) -> bool:
        return kind in self._starts

    def within(self, kind: str, start: int, end: int) -> list[Match]:
        """The words of a kind that start in the span."""
        if not (starts := self._starts.get(kind)):
            return []
        return self._kinds[kind][bisect_left(starts, start) : bisect_left(starts, end)]

    def beside(self, kind: str, cue: Match, span: tuple[int, int]) -> list[Match]:
        """The words of a kind in the span, leaving out those that are part of the cue."""
        return [word for word in self.within(kind, *span) if word.start < cue.start or word.end > cue.end]

    def last_before(self, kinds: Iterable[str], cue: Match, start: int) -> Match | None:
        """The nearest word of these kinds between `start` and the cue."""
        words = [word for kind in kinds for word in self.within(kind, start, cue.start)]
        return max(words, key=lambda word: word.start, default=None)

    def around(self, cue: Match, words: int) -> tuple[int, int]:
        """The span that reaches about so many words to each side of the cue."""
        reach = words * (_HAN_PER_WORD if self.is_chinese(cue) else _LETTERS_PER_WORD)
        return max(cue.start - reach, 0), cue.end + reach

    def setting(self, cue: Match, words: int) -> tuple[int, int]:
        """Where words may explain a cue away. A message has one topic; a long text changes it at will."""
        start, end = self.around(cue, words)
        if not self.is_long:
            return start, end
        first, last = self.clause(cue)
        return max(start, first), min(end, last)

    def sentence(self, cue: Match) -> tuple[int, int]:
        return self._enclosing(self._sentence_edges, cue)

    def clause(self, cue: Match) -> tuple[int, int]:
        return self._enclosing(self._clause_edges, cue)

    def words_between(self, start: int, end: int) -> float:
        """Roughly how many words the span holds, in either script."""
        between = self.text[start:end]
        return len(_LATIN_WORD.findall(between)) + len(_HAN.findall(between)) / _HAN_PER_WORD

    def cues_beside(self, cue: Match, span: tuple[int, int]) -> list[Match]:
        """The other cues, however faint, that start in the span."""
        near = self.cues[bisect_left(self._cue_starts, span[0]) : bisect_left(self._cue_starts, span[1])]
        return [other for other in near if other.end <= cue.start or other.start >= cue.end]

    def hurts(self, cue: Match, span: tuple[int, int]) -> bool:
        """Whether plain words of distress stand beside the cue."""
        return any(not is_risk(other) and other.term.points >= 3.5 for other in self.cues_beside(cue, span))

    def splits_word(self, start: int, end: int) -> bool:
        """Whether the span cuts into a lookalike. Chinese has no spaces to tell an innocent word by."""
        words = self.within("lookalike", start - _LONGEST_LOOKALIKE, end)
        return any(word.end > start and (word.start < start or word.end > end) for word in words)

    def is_chinese(self, cue: Match) -> bool:
        return _HAN.search(self.text, cue.start, cue.end) is not None

    def _enclosing(self, edges: list[int], cue: Match) -> tuple[int, int]:
        first, last = edges[bisect_right(edges, cue.start) - 1], edges[bisect_left(edges, cue.end)]
        # Chat often has no punctuation, and what is far away says little.
        start, end = self.around(cue, _REACH_IN_RUN_ON if self._runs_on(cue) else _REACH_IN_WORDS)
        return max(first, start), min(last, end)

    def _runs_on(self, cue: Match) -> bool:
        """Whether the cue stands in a long text, in a stretch too long to be one sentence."""
        if not self.is_long:
            return False
        edges = self._sentence_edges
        length = edges[bisect_left(edges, cue.end)] - edges[bisect_right(edges, cue.start) - 1]
        return length > _LONGEST_SENTENCE * (_HAN_PER_WORD if self.is_chinese(cue) else _LETTERS_PER_WORD)


def is_risk(cue: Match) -> bool:
    return cue.term.kind in RISK_KINDS
