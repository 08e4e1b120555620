"""`nightlight evaluate`."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from ...core.errors import InputError
from .learning import Liwc, Seed, make_recipe, read_examples
from .options import Column, Dates, Encoding, RulesOnly

_PICTURES = (".png", ".svg", ".pdf")


def evaluate(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Rows of `text` and `label`.")],
    folds: Annotated[
        int | None,
        typer.Option(min=2, max=100, metavar="N", help="Cross-validate: train a model within each fold."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the figures as JSON.")] = False,
    curve: Annotated[
        Path | None, typer.Option(metavar="OUT", help="Draw the precision-recall curve (.png, .svg or .pdf).")
    ] = None,
    rules_only: RulesOnly = False,
    liwc: Liwc = None,
    seed: Seed = 0,
    column: Column = None,
    encoding: Encoding = None,
    dates: Dates = None,
) -> None:
    """Measure the model on labelled rows."""
    if curve and (curve.suffix.lower() not in _PICTURES or not curve.parent.is_dir()):
        raise InputError(f"--curve needs a name ending in {', '.join(_PICTURES)}, in a folder that exists")
    if folds and rules_only:
        raise InputError("the rules are not trained, so --rules-only takes no --folds")
    if liwc and not folds:
        raise InputError("--liwc needs --folds: a trained model keeps the categories it was fitted with")

    from ...core.train import evaluation
    from ...core.train.examples import check_labels
    from .loading import load_detector

    examples = read_examples([file], column=column, encoding=encoding, dates=dates)
    if folds:
        check_labels(examples)
        assessments = evaluation.assess_in_folds(examples, folds, make_recipe(liwc, seed))
    else:
        assessments = evaluation.assess(load_detector(rules_only), examples)
    levels = [example.level for example in examples]
    figures = evaluation.measure(levels, assessments)
    typer.echo(json.dumps(figures) if as_json else _in_words(figures))
    if curve:
        from ...core.train.curve import draw_curve

        draw_curve(levels, assessments, curve)


def _in_words(figures: dict[str, Any]) -> str:
    lines = [f"{figures['rows']:,} rows; risk and urgent against the rest", ""]
    if figures["average_precision"] is None:
        lines += ["No row is labelled risk or urgent, so there is no recall to measure."]
    else:
        lines += [f"{'':12}{'Precision':>10}{'Recall':>10}{'F':>10}"]
        for name, row in {"ensemble": figures, **figures["voters"]}.items():
            lines += [f"{name:12}{row['precision']:10.3f}{row['recall']:10.3f}{row['f1']:10.3f}"]
        lines += [
            "",
            "The ensemble's F has a 95% interval of {:.3f} to {:.3f}.".format(*figures["f1_interval"]),
        ]
    if figures["false_alerts_interval"]:
        rates = figures["false_alerts_per_10000"], *figures["false_alerts_interval"]
        lines += ["False alerts per 10,000 rows labelled none: {:.1f} ({:.1f} to {:.1f}).".format(*rates)]
    confusion = figures["confusion"]
    lines += ["", f"{'Label, found':12}" + "".join(f"{level:>10}" for level in confusion)]
    lines += [f"{level:12}" + "".join(f"{n:10,}" for n in row.values()) for level, row in confusion.items()]
    return "\n".join(lines)
