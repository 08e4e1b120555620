"""The one reader behind `scan`, `train` and `evaluate`."""

from .reader import read_rows
from .row import Row

__all__ = ["Row", "read_rows"]
