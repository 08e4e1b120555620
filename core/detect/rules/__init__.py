"""The lexicon rules: the voter that needs no training."""

from .reading import FEATURES, Reading, Rules
from .terms import GROUPS

__all__ = ["FEATURES", "GROUPS", "Reading", "Rules"]
