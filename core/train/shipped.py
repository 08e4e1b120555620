"""Rebuilds the shipped model: `make model CORPORA=folder`."""

import sys
from pathlib import Path

from platformdirs import user_cache_path

from ..assessment import Level
from ..detect.model import SHIPPED
from ..errors import NightlightError
from ..text import normalise
from .corpora import corpus_examples, dev_rows
from .embeddings import RememberingEncoder
from .examples import Example
from .own_examples import own_examples
from .panel import Recipe
from .shortcuts import without_shortcuts
from .training import train


def shipped_examples(corpora: Path) -> list[Example]:
    """One example for each distinct text; where labels disagree, our own stands."""
    examples = (*corpus_examples(corpora), *without_shortcuts(own_examples()))
    return list({normalise(example.post.text): example for example in examples}.values())


def shipped_recipe(corpora: Path) -> Recipe:
    rows = (row for name in ("en", "zh") for row in dev_rows(corpora, name, reserved=False))
    ordinary = [row["text"] for row in rows if row["label"] == Level.NONE]
    cache = user_cache_path("nightlight", ensure_exists=True) / "shipped-embeddings.sqlite"
    return Recipe(RememberingEncoder(cache=cache), ordinary=ordinary, progress=sys.stderr.isatty())


if __name__ == "__main__":
    try:
        folder = Path(sys.argv[1])
        train(shipped_examples(folder), shipped_recipe(folder)).save(SHIPPED)
    except NightlightError as error:
        sys.exit(f"make model: {error}")
