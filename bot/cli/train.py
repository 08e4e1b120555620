"""`nightlight train`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from ...core.errors import InputError
from .learning import Liwc, Seed, make_recipe, read_examples
from .options import Column, Dates, Encoding


def train(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Rows of `text` and `label`.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write the model to.")],
    ordinary: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Ordinary messages, on which the presets get their false-alert rates."
        ),
    ] = None,
    with_examples: Annotated[
        bool, typer.Option("--with-examples", help="Also learn from Nightlight's own examples.")
    ] = False,
    liwc: Liwc = None,
    seed: Seed = 0,
    column: Column = None,
    encoding: Encoding = None,
    dates: Dates = None,
) -> None:
    """Train a model on your own labelled rows."""
    nearest = next(folder for folder in (out, *out.absolute().parents) if os.path.lexists(folder))
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise InputError(f"--out: {nearest} is not a folder that can be written to")

    from ...adapters.files import read_rows
    from ...core.train import training
    from ...core.train.calibration import check_ordinary
    from ...core.train.examples import check_labels
    from ...core.train.own_examples import own_examples

    examples = read_examples(files, column=column, encoding=encoding, dates=dates)
    examples += own_examples() if with_examples else []
    check_labels(examples)
    usual: list[str] = []
    if ordinary:
        trained = {example.post.text for example in examples}
        rows = read_rows(ordinary, encoding=encoding, dates=dates)
        usual = [row.post.text for row in rows if row.post.text not in trained]
        check_ordinary(usual)
    model = training.train(examples, make_recipe(liwc, seed, usual))
    model.save(out)

    counts = ", ".join(f"{count:,} {level}" for level, count in model.card["rows"].items())
    typer.echo(f"Trained on {len(examples):,} rows: {counts}.")
    if borrowed := model.card["borrowed"]:
        typer.echo(f"Every row was an alert, so {borrowed:,} of Nightlight's harmless examples joined them.")
    typer.echo(f"To use the model, set NIGHTLIGHT_MODEL_DIR={out.resolve()}")
