"""The open corpora behind the shipped model, and how their own labels become our levels."""

import hashlib
import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from ...lexicons import FOLDER
from ..assessment import Level, Post
from ..errors import InputError
from ..text import split_sentences
from .examples import Example
from .own_examples import read_tsv

type Row = dict[str, Any]

_CSSRS = {1: Level.RISK, 2: Level.RISK, 3: Level.RISK, 4: Level.URGENT, 5: Level.URGENT, 6: Level.RISK}
_PSYSUICIDE = {
    **dict.fromkeys(("主动自杀意图", "被动自杀意图", "自伤行为", "自杀未遂"), Level.RISK),
    **dict.fromkeys(("自杀计划", "自杀准备行为"), Level.URGENT),
}
_TROUBLED_SUBREDDITS = ("SuicideWatch", "depression", "Anxiety")


def _ordinary(row: Row) -> Level:
    return Level.NONE


# The level of a row that `lexicons/labels` says nothing of; None leaves it out.
_SOURCES: dict[str, Callable[[Row], Level | None]] = {
    "en/cssrs": lambda row: _CSSRS.get(row["source_label"]),
    "en/diasafety": lambda row: None if row["source_label"] == "Risk Ignorance" else Level.NONE,
    "en/goemotions": _ordinary,
    # Technical chat repeats itself, so a third of it teaches as much as the whole.
    "en/irc": lambda row: Level.NONE if _digest(row["text"]) < "5" else None,
    "en/life": lambda row: None,
    "en/stress": lambda row: None if row["source_label"] == "Emotional Turmoil" else Level.NONE,
    "en/subreddits": lambda row: None if row["source_label"] in _TROUBLED_SUBREDDITS else Level.NONE,
    "en/xstest": _ordinary,
    "zh/cold": _ordinary,
    "zh/cped": _ordinary,
    "zh/hkcancor": _ordinary,
    "zh/lihkg": _ordinary,
    "zh/psysuicide": lambda row: max(filter(None, map(_PSYSUICIDE.get, row["source_label"])), default=None),
}


def corpus_examples(corpora: Path) -> Iterator[Example]:
    for source, level_of in _SOURCES.items():
        labels = FOLDER / "labels" / f"{Path(source).name}.tsv"
        relabelled = (
            {(row["digest"], row["part"]): row["label"] for row in read_tsv(labels)}
            if labels.exists()
            else {}
        )
        by_sentence = any(part == "sentence" for _, part in relabelled)
        for row in read_corpus(corpora / "train" / f"{source}.jsonl"):
            text, digest = row["text"], _digest(row["text"])
            whole = relabelled.get((digest, "all")) or level_of(row)
            parts = [(text, whole), (text.partition("\n")[0], relabelled.get((digest, "title")))]
            if by_sentence:
                sentences = (text[start:end].strip() for start, end in split_sentences(text))
                parts += ((one, relabelled.get((_digest(one), "sentence"))) for one in sentences)
            for part, label in parts:
                if label and label != "skip":
                    yield Example(Post(part), Level(label), group=digest)


def dev_rows(corpora: Path, name: str, *, reserved: bool) -> list[Row]:
    """One half of a development file. The open half chooses thresholds; the reserved half only measures."""
    rows = read_corpus(corpora / "dev" / f"{name}.jsonl")
    return [row for row in rows if hashlib.sha256(row["text"].encode()).digest()[0] % 2 == reserved]


def read_corpus(path: Path) -> list[Row]:
    try:
        return [json.loads(line) for line in path.read_bytes().splitlines()]
    except OSError as error:
        raise InputError(
            f"cannot read {path}; docs/training.md shows what the corpora folder holds"
        ) from error


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]
