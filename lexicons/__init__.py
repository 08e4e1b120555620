"""Data: word lists, training examples, crisis lines and the trained weights."""

from pathlib import Path

FOLDER = Path(__file__).parent
