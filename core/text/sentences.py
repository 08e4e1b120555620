"""Sentence boundaries, for original and normalised text alike."""

import re

# A full stop ends a sentence unless it stands inside a number.
_SENTENCE = re.compile(r"[^\s.!?;。！？；](?:[^\n.!?;。！？；]+|(?<=\d)\.(?=\d))*[.!?;。！？；]*")


def split_sentences(text: str) -> list[tuple[int, int]]:
    """The span of each sentence, with its closing marks. A line break ends a sentence too."""
    return [match.span() for match in _SENTENCE.finditer(text)]
