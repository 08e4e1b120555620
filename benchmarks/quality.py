"""Detection quality on the development corpora, beside the Suicide Risk Lexicon.

python benchmarks/quality.py CORPORA [--open] [--record]
"""

import argparse
import math
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from nightlight.core import Assessment, Detector, Level
from nightlight.core.assessment import PRESETS
from nightlight.core.detect.encoder import Encoder
from nightlight.core.detect.model import SHIPPED, Model
from nightlight.core.detect.passages import LANGUAGES
from nightlight.core.train.corpora import Row, dev_rows
from nightlight.core.train.measures import share_interval


def share(flags: Sequence[bool], scale: int = 1) -> str:
    """A share with its 95% interval."""
    figures = sum(flags) / len(flags), *share_interval(sum(flags), len(flags))
    return ("{:.2f} ({:.2f}–{:.2f})" if scale == 1 else "{:.1f} ({:.1f}–{:.1f})").format(
        *(scale * figure for figure in figures)
    )


def recall(rows: list[Row], alerts: Sequence[bool]) -> tuple[float, float]:
    """The mean over the sources of positives, and half its 95% interval."""
    sources: dict[str, list[bool]] = {}
    for row, alert in zip(rows, alerts, strict=True):
        if Level(row["label"]).alerts:
            sources.setdefault(row["source"], []).append(alert)
    variance = sum(np.var(flags) / len(flags) for flags in sources.values())
    return float(np.mean([np.mean(flags) for flags in sources.values()])), 1.96 * math.sqrt(variance) / len(
        sources
    )


def alert_figures(rows: list[Row], alerts: list[bool]) -> str:
    false = [alert for row, alert in zip(rows, alerts, strict=True) if row["label"] == Level.NONE]
    return "recall {:.2f} ± {:.2f}, ".format(*recall(rows, alerts)) + f"false alerts {share(false, 10_000)}"


def among(rows: list[Row], found: list[Assessment], labels: str, test: Callable[[Level], bool]) -> list[bool]:
    return [test(one.level) for row, one in zip(rows, found, strict=True) if row["label"] in labels.split()]


def report(detector: Detector, rows: list[Row], cases: list[Row]) -> float:
    found, hard = (detector.assess_many(row["text"] for row in part) for part in (rows, cases))
    for preset, thresholds in PRESETS.items():
        print(f"    {preset:10}", alert_figures(rows, [one.score >= thresholds.risk for one in found]))
    noticed = among(rows, found, "distress", lambda level: level >= Level.DISTRESS)
    calm = among(rows, found, "none", lambda level: level >= Level.DISTRESS)
    print(f"    distress   {share(noticed)}, with {share(calm, 100)}% of none")
    print("    distress rows that alert", share(among(rows, found, "distress", lambda level: level.alerts)))
    for label in ("urgent", "risk"):
        urgent = among(rows, found, label, lambda level: level == Level.URGENT)
        print(f"    {label} rows given urgent {share(urgent)} of {len(urgent)}")
    print(
        "    hard cases alert", share(among(cases, hard, "risk urgent", lambda level: level.alerts)), end=", "
    )
    print("urgent", share(among(cases, hard, "urgent", lambda level: level == Level.URGENT)), end=", ")
    print("quiet", share(among(cases, hard, "none", lambda level: not level.alerts)))
    return round(recall(rows, [one.level.alerts for one in found])[0], 2)


def ungated(model: Model) -> Model:
    """The same model with both gates wide open."""
    weights, stage = model.weights, model.weights.encoder
    stage = stage and replace(stage, gate=np.full_like(stage.gate, -np.inf))
    return replace(model, weights=replace(weights, gate=np.full_like(weights.gate, -np.inf), encoder=stage))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--open", action="store_true", help="measure on the half that chose the thresholds")
    parser.add_argument("--record", action="store_true", help="store the recall with the shipped model")
    arguments = parser.parse_args()

    model = Model.load(SHIPPED)
    encoder = Encoder(model.adapter)
    detectors = Detector(model, encoder), Detector(model), Detector.load_rules()
    phrases = (
        (arguments.corpora / "peers" / "srl-ideation.txt").read_text(encoding="utf-8").lower().splitlines()
    )
    lexicon = re.compile(rf"\b(?:{'|'.join(map(re.escape, filter(None, phrases)))})\b")
    cases = dev_rows(arguments.corpora, "cases", reserved=not arguments.open)
    recalls: dict[str, dict[str, float]] = {detector.mode: {} for detector in detectors}
    for language in LANGUAGES:
        rows = dev_rows(arguments.corpora, language, reserved=not arguments.open)
        print(f"{language}: {len(rows):,} rows; false alerts are per 10,000; intervals are 95%")
        for detector in detectors:
            print(f"  {detector.mode}")
            recalls[detector.mode][language] = report(
                detector, rows, [c for c in cases if c["lang"] == language]
            )
        positives = [row for row in rows if Level(row["label"]).alerts]
        gated, whole = (
            recall(
                positives,
                [one.level.alerts for one in detector.assess_many(row["text"] for row in positives)],
            )[0]
            for detector in (detectors[0], Detector(ungated(model), encoder))
        )
        print(f"  the gates keep {gated / whole:.1%} of the ungated recall")
        if language == "en":
            alerts = [bool(lexicon.search(row["text"].lower().replace("’", "'"))) for row in rows]
            print("  Suicide Risk Lexicon", alert_figures(rows, alerts))
    if arguments.record:
        replace(model, card={**model.card, "recall": recalls}).save(SHIPPED)


if __name__ == "__main__":
    main()
