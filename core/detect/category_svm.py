"""Chau et al.'s SVM on the share of a post's words in each psycholinguistic category."""

from dataclasses import dataclass

import numpy as np

from .passages import Passage
from .svm import RbfSvm
from .word_lists import WordLists


def category_features(passage: Passage, categories: WordLists) -> np.ndarray:
    """A share for each category, then the length. Roots and a logarithm tame the skew of short messages."""
    words = [word.text for word in passage.words if word.part]
    found = np.array([number for word in words for number in categories.holding(word)], np.intp)
    shares = np.bincount(found, minlength=len(categories.names)) / max(len(words), 1)
    return np.append(np.sqrt(shares), np.log1p(len(words)))


@dataclass(frozen=True)
class CategorySvm:
    # The features that the genetic algorithm kept.
    chosen: np.ndarray
    svm: RbfSvm

    def margins(self, passage: Passage, categories: WordLists) -> np.ndarray:
        return self.svm.margins(category_features(passage, categories)[self.chosen])
