"""Keeps a model from learning how our examples were typed in place of what they say."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random

from ..assessment import Level, Post
from ..detect.rules import Rules
from ..text import normalise
from ..text.characters import HAN
from ..text.segment import segment, word_runs
from .examples import Example

_PAUSE = re.compile(f"(?<=[{HAN}])[ ，。](?=[{HAN}])")
_MENTIONS = ("@sam ", "@user ", "@mods ", "@小雨 ")
_COMMON = 20


def without_shortcuts(examples: Sequence[Example]) -> Iterator[Example]:
    yield from _fragments(examples)
    for example in examples:
        text = example.post.text
        chance = Random(text)
        # Some writers part Chinese clauses with spaces in alarming messages and with commas in calm ones.
        if chance.random() < 0.7:
            text = _PAUSE.sub(chance.choice(" ，"), text)
        # In the corpora, only ordinary chat mentions anyone.
        if chance.random() < 0.03:
            text = chance.choice(_MENTIONS) + text
        yield replace(example, post=Post(text))


def _fragments(examples: Sequence[Example]) -> Iterator[Example]:
    """Words such as "want to" fill disclosures, and mean nothing alone."""
    counts: Counter[str] = Counter()
    for example in examples:
        if example.level.alerts:
            words = [word.text for word in segment(normalise(example.post.text)) if word.part]
            counts.update(word_runs(words))
    for fragment, count in counts.items():
        text = fragment if fragment.isascii() else fragment.replace(" ", "")
        if count >= _COMMON and not Rules.load().read(text).cues:
            yield Example(Post(text), Level.NONE, group=text)
