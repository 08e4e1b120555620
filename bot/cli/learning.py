"""What `train` and `evaluate` share: labelled files in, a recipe out."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ...core.errors import InputError, ModelError

if TYPE_CHECKING:
    from ...core.detect.word_lists import WordLists
    from ...core.train.examples import Example
    from ...core.train.panel import Recipe

Liwc = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="A LIWC-format .dic file to use in place of our categories."),
]
Seed = Annotated[
    int, typer.Option(min=0, max=2**32 - 1, metavar="N", help="The same seed gives the same result.")
]


def read_examples(files: Sequence[Path], **reading: Any) -> list[Example]:
    from ...adapters.files import read_rows
    from ...core.train.examples import Example

    rows = (row for path in files for row in read_rows(path, labelled=True, **reading))
    examples = [Example(row.post, row.label) for row in rows if row.label and row.post.text.strip()]
    if not examples:
        raise InputError(f"too few rows: {', '.join(map(str, files))} holds no text with a label")
    return examples


def make_recipe(liwc: Path | None, seed: int, ordinary: Sequence[str] = ()) -> Recipe:
    from ...core.train.embeddings import RememberingEncoder
    from ...core.train.panel import Recipe
    from ..detection import downloading
    from ..settings import load_settings

    settings, categories, encoder = load_settings(), _read_liwc(liwc) if liwc else None, None
    if settings.encoder:
        try:
            with downloading(settings):
                encoder = RememberingEncoder(settings.encoder_dir)
        except ModelError as error:
            typer.echo(f"Training without the sentence encoder, so more is missed: {error}", err=True)
    return Recipe(encoder, categories, ordinary, seed=seed, progress=sys.stderr.isatty())


def _read_liwc(path: Path) -> WordLists:
    from ...adapters.charsets import decode
    from ...core.detect.word_lists import parse_liwc

    try:
        return parse_liwc(decode(path.read_bytes()))
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
