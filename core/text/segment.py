"""Words and their parts of speech, in normalised Chinese, English or a mix."""

import re
from itertools import pairwise
from typing import Literal, NamedTuple

from .characters import HAN

type Part = Literal["adjective", "noun", "verb", "other"]

_TOKEN = re.compile(rf"([{HAN}]+)|([^\W{HAN}]+)|[^\w\s]")
_JIEBA_PARTS: dict[str, Part] = {"a": "adjective", "n": "noun", "v": "verb"}
# jieba does not tag English, so there the ending decides.
_ENDING = re.compile(
    r"[a-z]{3,}?(?:(?P<adjective>less|ful|ous|ive|able|ible|al|ic|ish)"
    r"|(?P<noun>tion|sion|ness|ment|ity|ship|ance|ence|er)s?|(?P<verb>ing|ed|ise|ize|ify))"
)


class Word(NamedTuple):
    text: str
    # Punctuation and emoji have none.
    part: Part | None


def segment(normalised: str) -> list[Word]:
    words: list[Word] = []
    for token in _TOKEN.finditer(normalised):
        if token[1]:
            words += _chinese(token[1])
        elif token[2]:
            ending = _ENDING.fullmatch(token[2])
            words.append(Word(token[2], ending.lastgroup if ending else "other"))  # pyright: ignore
        else:
            words.append(Word(token[0], None))
    return words


def word_runs(words: list[str]) -> list[str]:
    """The 1-, 2- and 3-grams."""
    return [
        *words,
        *map(" ".join, pairwise(words)),
        *map(" ".join, zip(words, words[1:], words[2:], strict=False)),
    ]


def _chinese(run: str) -> list[Word]:
    # jieba's Rust port has the same dictionary, starts in an eighth of the time and takes 100 MB less.
    import rjieba

    tagged = rjieba.tag(run)  # pyright: ignore[reportAttributeAccessIssue]
    return [Word(word, _JIEBA_PARTS.get(tag[:1], "other")) for word, tag in tagged]
