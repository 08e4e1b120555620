"""Fits the linear SVMs, and gates each training row as serving would, behind one that never saw it."""

from collections.abc import Sequence
from dataclasses import dataclass
from zlib import crc32

import numpy as np

from ..detect.first_pass import first_margins, hash_ngrams
from ..detect.gate import Candidate, Gate
from ..detect.linear import ALERT, DISTRESS, URGENT, LinearSvm
from ..detect.passages import LANGUAGES, Passage, cut, language_of
from ..detect.rules import Rules
from ..detect.word_svm import hash_words
from ..text import normalise
from ..text.segment import segment
from .examples import UNASKED, Example, assign_folds, targets_of
from .linear import cross_fit_linear
from .svm import Problem

# With ordinary chat to measure on: the share of it that passes for an alert, and for distress.
_PASSING = {"en": (0.012, 0.02), "zh": (0.012, 0.014)}
# Without: the share of each head's own rows that may be cleared.
_LOST = 0.005
_LONGEST = 3_000
_FOLDS = 5


@dataclass(frozen=True)
class Selection:
    first_pass: LinearSvm
    words: LinearSvm
    gate: np.ndarray
    # What the later voters learn from; the arrays have a row for each passage.
    passages: list[Passage]
    margins: dict[str, np.ndarray]
    targets: np.ndarray
    # The example that it came from, and whether it passed the gate.
    origins: np.ndarray
    admitted: np.ndarray
    folds: np.ndarray
    # Whether it is one of those that the English encoder is fine-tuned on.
    tuning: np.ndarray
    written: np.ndarray


def select_passages(examples: Sequence[Example], ordinary: Sequence[str], seed: int) -> Selection:
    folds = assign_folds(examples, _FOLDS, seed)
    texts, targets = [normalise(example.post.text) for example in examples], targets_of(examples)
    heads = [text[:_LONGEST] for text in texts]
    problem, margins = Problem(targets, folds, seed), np.zeros(targets.shape)
    first_pass, unseen = cross_fit_linear(hash_ngrams, heads, problem)
    words, unseen_words = cross_fit_linear(lambda some: hash_words(list(map(segment, some))), heads, problem)
    for fold, svm in unseen.items():
        margins[folds == fold] = first_margins(svm, [heads[row] for row in np.flatnonzero(folds == fold)])
    thresholds = _thresholds(margins, targets, first_pass, [normalise(text) for text in ordinary])

    rules = Rules.load()
    gates = {fold: Gate(model, thresholds, rules) for fold, model in unseen.items()}
    # The voters also meet some of what the gate clears, and all of it that is of concern.
    chance = min(1, 0.5 * (targets[:, DISTRESS] != 0).sum() / len(examples) + 500 / len(examples))
    spared = (np.random.default_rng(seed).random(len(examples)) < chance) | (targets[:, DISTRESS] != 0)
    found: list[tuple[Candidate, np.ndarray, int, bool]] = []
    for row, (example, text) in enumerate(zip(examples, texts, strict=True)):
        windows, sentences = gates[folds[row]].candidates(example.post, text)
        found += [(*taught, row, True) for taught in _teach(windows, sentences, targets[row])]
        if spared[row] and not windows:
            window = cut(text)[0][0]
            cleared = Candidate(Passage(window, normalise(window), example.post, rules), margins[row])
            found.append((cleared, targets[row], row, False))
    candidates, taught, origins, admitted = zip(*found, strict=True)
    passages = [candidate.passage for candidate in candidates]
    by_words = (
        unseen_words[int(folds[row])].margins(hash_words([passage.words]))
        for passage, row in zip(passages, origins, strict=True)
    )
    said = {
        "characters": np.array([candidate.margins for candidate in candidates]),
        "words": np.vstack(list(by_words)),
    }
    tuning = [tunes(examples[row], passage.text) for passage, row in zip(passages, origins, strict=True)]
    written = [examples[row].written for row in origins]
    columns = map(np.array, (taught, origins, admitted, folds[list(origins)], tuning, written))
    return Selection(first_pass, words, thresholds, passages, said, *columns)


def tunes(example: Example, text: str) -> bool:
    """Only the shipped model's rows have groups. A sixth of the groups is kept back, for the stack."""
    return LANGUAGES[language_of(text)] == "en" and bool(example.group and crc32(example.group.encode()) % 6)


def _teach(
    windows: list[Candidate], sentences: list[Candidate], targets: np.ndarray
) -> list[tuple[Candidate, np.ndarray]]:
    """A text's label goes to the window, and the sentence, that best bear it out."""

    def telling(candidate: Candidate) -> float:
        return candidate.margins[ALERT if targets[ALERT] else DISTRESS] + candidate.passage.reading.risk

    taught = [(max(windows, key=telling), targets)] if windows else []
    if sentences:
        sentence = max(sentences, key=telling)
        if not (targets[DISTRESS] and taught) or telling(sentence) > telling(taught[0][0]):
            # Its urgency may lie in another sentence.
            alone = targets.copy()
            alone[URGENT] = UNASKED
            taught.append((sentence, alone))
    return taught


def _thresholds(
    margins: np.ndarray, targets: np.ndarray, first_pass: LinearSvm, ordinary: list[str]
) -> np.ndarray:
    kept = [np.quantile(margins[targets[:, head] != 0, head], _LOST) - 0.05 for head in (ALERT, DISTRESS)]
    # With few rows the lowest of them says little about the next, so the gate is never stricter than this.
    thresholds = np.tile(np.minimum(kept, -0.8), (len(LANGUAGES), 1))
    for language in range(len(LANGUAGES)):
        if texts := [text[:_LONGEST] for text in ordinary if language_of(text) == language]:
            usual = first_margins(first_pass, texts)
            shares = enumerate(_PASSING[LANGUAGES[language]])
            thresholds[language] = [np.quantile(usual[:, head], 1 - share) for head, share in shares]
    return thresholds
