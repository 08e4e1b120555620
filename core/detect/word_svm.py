"""Features for the linear SVM on words. It keeps the stop words: who, and whether not, is in them."""

from collections.abc import Sequence
from zlib import crc32

import numpy as np

from ..text.segment import Word, word_runs
from .linear import BUCKETS, Hashed


def hash_words(texts: Sequence[list[Word]]) -> Hashed:
    """Each text's distinct 1- to 3-grams, and its pairs of words with up to three between them."""
    buckets, starts = [], []
    for text in texts:
        words = [word.text for word in text if word.part]
        features = word_runs(words)
        features += (f"{word}~{later}" for at, word in enumerate(words) for later in words[at + 2 : at + 5])
        starts.append(len(buckets))
        buckets += {0, *(crc32(feature.encode()) % BUCKETS for feature in features)}
    return np.array(buckets, np.int32), np.array(starts)
