"""The lexicon rules: the voter that needs no training."""

from .features import FEATURES
from .reading import Reading, Rules
from .terms import GROUPS

__all__ = ["FEATURES", "GROUPS", "Reading", "Rules"]
