"""The pieces in which a text is read, so that length cannot dilute a disclosure."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from ..assessment import Post
from ..text import split_sentences
from ..text.characters import HAN
from ..text.segment import Word, segment
from .rules import Reading, Rules
from .rules.reading import Weighing

LANGUAGES = ("en", "zh")
# Sizes are in UTF-8 bytes, which makes a Chinese character worth three letters.
MESSAGE_SIZE, _SENTENCE_SIZE, _WINDOW_SIZE = 270, 200, 750

_HAN = re.compile(f"[{HAN}]")
_STEP = re.compile(rf"[^\s{HAN}]{{1,16}}\s*|.{{1,6}}", re.DOTALL)

_Span = tuple[int, int]


@dataclass
class Passage:
    """A piece of a post. Each view of it is worked out once, when a voter first asks."""

    # As written, and normalised.
    source: str
    text: str
    post: Post
    rules: Rules
    # Whether it is one sentence out of a longer text.
    excerpt: bool = False
    # What the gate has already worked out.
    weighing: Weighing | None = None

    @cached_property
    def reading(self) -> Reading:
        return self.rules.read(self.source, self.text, self.weighing)

    @cached_property
    def words(self) -> list[Word]:
        return segment(self.text)

    @cached_property
    def language(self) -> int:
        return language_of(self.text)


def language_of(text: str) -> int:
    """An index into LANGUAGES. A mixed text counts as Chinese."""
    return int(not text.isascii() and _HAN.search(text) is not None)


def size(text: str) -> int:
    return len(text.encode(errors="replace"))


def cut(text: str) -> tuple[list[str], list[str]]:
    """Overlapping windows that cover a text, and its sentences if it is longer than a chat message."""
    if size(text) <= MESSAGE_SIZE:
        return [text], []
    spans = [piece for span in split_sentences(text) for piece in _shorten(text, span)]
    sentences = list(dict.fromkeys(text[start:end] for start, end in spans))
    if size(text) <= _WINDOW_SIZE or not spans:
        return [text[:_WINDOW_SIZE]], sentences
    return list(dict.fromkeys(text[start:end] for start, end in _pack(text, spans, _WINDOW_SIZE))), sentences


def _shorten(text: str, span: _Span) -> list[_Span]:
    """A run-on sentence becomes overlapping stretches of a sentence's size."""
    if size(text[slice(*span)]) <= _SENTENCE_SIZE:
        return [span]
    return list(_pack(text, [step.span() for step in _STEP.finditer(text, *span)], _SENTENCE_SIZE // 2))


def _pack(text: str, spans: list[_Span], limit: int) -> Iterator[_Span]:
    """Join neighbours up to the limit; each result starts halfway through the one before."""
    first = 0
    while True:
        last = first
        while last + 1 < len(spans) and size(text[spans[first][0] : spans[last + 1][1]]) <= limit:
            last += 1
        yield spans[first][0], spans[last][1]
        if last + 1 == len(spans):
            return
        first = (first + last) // 2 + 1
