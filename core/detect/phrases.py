"""A community's own phrases: those that it adds to the word lists, and those that it excuses."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from ahocorasick_rs import AhoCorasick

from ..assessment import Assessment, Cue, Level, Reason
from ..errors import InputError, LimitError
from ..text import Spans, normalise
from .rules import Rules
from .rules.scanner import stands_alone

MAX_PHRASES = 2_000
MAX_PHRASE_LENGTH = 100
_MOST_CUES = 20


def normalise_phrase(phrase: str) -> str:
    """The form in which a phrase is matched. Refuses one that could never match."""
    if len(phrase) > MAX_PHRASE_LENGTH:
        raise LimitError(f"A phrase may have {MAX_PHRASE_LENGTH} characters at most. Shorten it.")
    if not (normalised := normalise(phrase).strip()):
        raise InputError("A phrase needs words: links, markup and invisible characters are not matched.")
    return normalised


class Phrases:
    """Call `excuse` on a text before the detector, and `apply` on its assessment afterwards."""

    def __init__(self, added: Mapping[str, Level], excused: Iterable[str]) -> None:
        excused = list(excused)
        if len(added) + len(excused) > MAX_PHRASES:
            raise LimitError(f"A community may have {MAX_PHRASES:,} phrases at most. Remove some first.")
        # Sorted, so that of two spellings of one phrase the graver level stays.
        by_gravity = sorted(added.items(), key=lambda item: item[1].rank)
        self._levels = {normalise_phrase(phrase): level for phrase, level in by_gravity if level.rank}
        self._added = _automaton(self._levels)
        self._excused = _automaton({normalise_phrase(phrase) for phrase in excused})

    def excuse(self, text: str) -> str:
        """The text at the same length, with each excused phrase blanked."""
        found = [(start, end) for _, start, end in _find(self._excused, text)]
        if not found:
            return text
        characters = list(text)
        for start, end in found:
            characters[start:end] = " " * (end - start)
        return "".join(characters)

    def apply(self, text: str, assessment: Assessment) -> Assessment:
        """Raise the assessment to the level of the gravest added phrase, whatever the thresholds."""
        found = sorted(
            _find(self._added, text), key=lambda hit: (-self._levels[hit[0]].rank, hit[1] - hit[2])
        )
        if not found:
            return assessment
        level = self._levels[found[0][0]]
        cues: list[Cue] = []
        added = [Cue("custom", start, end, text[start:end]) for _, start, end in found[:_MOST_CUES]]
        for cue in (*added, *assessment.cues):
            if all(cue.end <= other.start or other.end <= cue.start for other in cues):
                cues.append(cue)
        return replace(
            assessment,
            level=max(level, assessment.level),
            distress=1.0,
            score=1.0 if level.alerts else assessment.score,
            urgency=1.0 if level is Level.URGENT else assessment.urgency,
            cues=tuple(sorted(cues, key=lambda cue: cue.start)),
            reasons=tuple(dict.fromkeys((*assessment.reasons, Reason.CUSTOM_PHRASE))),
        )


def _automaton(phrases: Iterable[str]) -> AhoCorasick | None:
    return AhoCorasick(listed) if (listed := list(phrases)) else None


def _find(automaton: AhoCorasick | None, text: str) -> Iterator[tuple[str, int, int]]:
    """Each phrase in the text, with its span in the original."""
    if automaton is None:
        return
    normalised = normalise(text)
    hits = automaton.find_matches_as_indexes(normalised, overlapping=True)
    if found := [(start, end) for _, start, end in hits if stands_alone(normalised, start, end)]:
        scene, spans = Rules.load().scan(normalised), Spans(text)
        for start, end in found:
            if not scene.splits_word(start, end):
                yield normalised[start:end], *spans.original(start, end)
