"""Rebuilds the shipped model: `make model CORPORA=folder`."""

import sys
from pathlib import Path

from platformdirs import user_cache_path

from ..assessment import Level
from ..detect.model import SHIPPED
from ..detect.passages import size
from ..errors import NightlightError
from ..text import normalise
from .corpora import corpus_examples, dev_rows
from .embeddings import RememberingEncoder
from .examples import Example
from .own_examples import own_examples
from .panel import Recipe
from .shortcuts import without_shortcuts
from .training import train

_SHORT = 48


def shipped_examples(corpora: Path) -> list[Example]:
    own = list(without_shortcuts(own_examples()))
    # One example for each distinct text; where labels disagree, our own stands.
    distinct = {normalise(example.post.text): example for example in (*corpus_examples(corpora), *own)}
    # Short harmless lookalikes are far commoner in chat than in our set, so they count twice.
    again = (one for one in own if one.level == Level.NONE and size(one.post.text) <= _SHORT)
    return [*distinct.values(), *again]


def ordinary_chat(corpora: Path) -> list[str]:
    rows = (row for name in ("en", "zh") for row in dev_rows(corpora, name, reserved=False))
    return [row["text"] for row in rows if row["label"] == Level.NONE]


def shipped_recipe(corpora: Path) -> Recipe:
    cache = user_cache_path("nightlight", ensure_exists=True) / "shipped-embeddings.sqlite"
    return Recipe(
        RememberingEncoder(cache=cache), ordinary=ordinary_chat(corpora), progress=sys.stderr.isatty()
    )


if __name__ == "__main__":
    try:
        folder = Path(sys.argv[1])
        train(shipped_examples(folder), shipped_recipe(folder)).save(SHIPPED)
    except NightlightError as error:
        sys.exit(f"make model: {error}")
