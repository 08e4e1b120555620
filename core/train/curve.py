"""Draws the precision-recall curve."""

from collections.abc import Sequence
from pathlib import Path

from matplotlib.figure import Figure
from sklearn.metrics import precision_recall_curve

from ..assessment import Assessment, Level
from ..detect.stack import VOTERS
from ..errors import InputError


def draw_curve(levels: Sequence[Level], assessments: Sequence[Assessment], path: Path) -> None:
    """One line for the ensemble and one for each voter. The path's ending picks the format."""
    labels = [level.alerts for level in levels]
    if not any(labels):
        raise InputError("a precision-recall curve needs rows labelled risk or urgent")
    figure = Figure(figsize=(6, 5), layout="constrained")
    axes = figure.subplots()
    lines = {voter: [assessment.voters.get(voter, 0.0) for assessment in assessments] for voter in VOTERS}
    lines["ensemble"] = [assessment.score for assessment in assessments]
    for name, scores in lines.items():
        if any(scores):
            precision, recall, _ = precision_recall_curve(labels, scores)
            axes.plot(
                recall, precision, label=name, drawstyle="steps-post", lw=2.5 if name == "ensemble" else 1
            )
    axes.set(xlabel="Recall", ylabel="Precision", xlim=(0, 1), ylim=(0, 1.02))
    axes.set_title("Risk and urgent against the rest")
    axes.grid(alpha=0.3)
    axes.legend(loc="lower left")
    try:
        figure.savefig(path, dpi=150)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from error
