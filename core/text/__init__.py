"""Text as the detector reads it: one spelling, with a way back to what was typed."""

from .normalisation import Spans, normalise
from .sentences import split_sentences

__all__ = ["Spans", "normalise", "split_sentences"]
