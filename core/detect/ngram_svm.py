"""Huang et al.'s RBF SVM on weighted word n-grams, lexicon counts, grammar and posting habits."""

import math
import re
from collections import Counter
from dataclasses import dataclass
from operator import add
from zlib import crc32

import numpy as np

from ..text.characters import HAN
from ..text.segment import word_runs
from .habits import habit_features
from .passages import Passage
from .svm import RbfSvm
from .word_lists import HUANG_LISTS, huang_lists

_STOPWORDS = HUANG_LISTS.index("stopwords")
_CHINESE = re.compile(f"[{HAN}]+")
_MENTION = re.compile(r"(?<![a-z0-9])@\w")


def word_ngrams(passage: Passage) -> np.ndarray:
    """The distinct 1-, 2- and 3-grams left after stop words, as sorted hashes."""
    holding = huang_lists().holding
    words = [word.text for word in passage.words if _STOPWORDS not in holding(word.text)]
    ngrams = word_runs(words)
    # jieba often cuts chat in the wrong place, so Chinese characters count too, alone and in pairs.
    for run in _CHINESE.findall(passage.text):
        marked = [f"#{character}" for character in run]
        ngrams += (*marked, *map(add, marked, run[1:], strict=False))
    return np.array(sorted({crc32(ngram.encode(errors="replace")) for ngram in ngrams}), np.uint32)


def huang_features(passage: Passage) -> np.ndarray:
    """The rest of the paper's table. The posting habits come last."""
    holding, groups = huang_lists().holding, passage.reading.counts
    listed = Counter(number for word in passage.words for number in holding(word.text))
    parts = Counter(word.part for word in passage.words)
    positive, negative, neutral, psychological, family = (listed[number] for number in range(_STOPWORDS))
    counts = (
        *(positive, negative, neutral, psychological, family),
        *(groups["negation"], groups["self_reference"], groups["references"]),
        *(parts["adjective"], parts["noun"], parts["verb"]),
        len(_MENTION.findall(passage.text)),
    )
    ratio = math.log((negative + 1) / (positive + 1))
    return np.array([*map(math.log1p, counts), ratio, *habit_features(passage.post)])


@dataclass(frozen=True)
class NgramSvm:
    # The known n-grams' hashes, sorted, and each one's weight.
    vocabulary: np.ndarray
    weights: np.ndarray
    # An inverted index: n-gram i is in the support vectors holders[starts[i]:starts[i + 1]].
    starts: np.ndarray
    holders: np.ndarray
    norms: np.ndarray
    # How much the n-grams count in the kernel, against the other features.
    emphasis: np.ndarray
    svm: RbfSvm

    def margins(self, passage: Passage) -> np.ndarray:
        ngrams = word_ngrams(passage)
        places = self.vocabulary.searchsorted(ngrams).clip(max=len(self.vocabulary) - 1)
        known = places[self.vocabulary[places] == ngrams]
        squares = np.square(self.weights[known], dtype=np.float64)
        starts = self.starts[known]
        lengths = self.starts[known + 1] - starts
        entries = np.arange(lengths.sum()) + np.repeat(starts - lengths.cumsum() + lengths, lengths)
        shared = np.bincount(self.holders[entries], np.repeat(squares, lengths), len(self.norms))
        cosines = shared / (self.norms * (math.sqrt(squares.sum()) or 1))
        return self.svm.margins(huang_features(passage), self.emphasis * (2 - 2 * cosines))
