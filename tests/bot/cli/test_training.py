"""`nightlight train` and `nightlight evaluate`."""

import json
from pathlib import Path
from random import Random

import pytest
from nightlight.core import Detector
from nightlight.core.detect.model import Model
from nightlight.core.train.own_examples import own_examples


def write(name, rows):
    Path(name).write_text("".join(json.dumps({"text": text, "label": label}) + "\n" for text, label in rows))
    return name


@pytest.fixture(scope="module")
def rows():
    return [(example.post.text, example.level) for example in Random(0).sample(own_examples(), 160)]


def test_a_model_is_trained_with_a_liwc_dictionary_and_needs_it_no_longer(nightlight, rows):
    dictionary = Path("mine.dic")
    dictionary.write_bytes("%\n1\tself\n2\tdeath\n%\ni\t1\n我\t1\ndie*\t2\n死\t2\n".encode("utf-16"))
    run = nightlight("train", write("rows.jsonl", rows), "--out", "new/model", "--liwc", dictionary)
    assert "Trained on 160 rows" in run.out
    assert "NIGHTLIGHT_MODEL_DIR=" in run.out
    dictionary.unlink()
    model = Model.load(Path("new/model"))
    assert len(model.categories.names) == 2
    assert Detector(model).assess("I want to kill myself").level.alerts


def test_evaluate_counts_each_kind_of_outcome(nightlight):
    rows = [
        ("I want to kill myself", "risk"),
        ("我真的不想活了", "risk"),
        ("the bus is late", "urgent"),
        ("I really want to end my life", "none"),
        ("lunch at noon?", "none"),
    ]
    figures = json.loads(nightlight("evaluate", write("rows.jsonl", rows), "--json").out)
    assert figures["precision"] == figures["recall"] == figures["f1"] == 2 / 3
    assert figures["f1_interval"][0] < 2 / 3 < figures["f1_interval"][1]
    assert figures["false_alerts_per_10000"] == 5_000
    assert figures["confusion"]["urgent"]["none"] == 1
    assert figures["voters"]["rules"]["recall"] == 2 / 3


def test_folds_train_their_own_models_and_a_curve_is_drawn(nightlight, rows):
    # Labels that no model can learn: only one that had seen its test rows would do well.
    shuffled = zip((text for text, _ in rows), ["none", "risk"] * 80, strict=True)
    run = nightlight("evaluate", write("rows.jsonl", shuffled), "--folds", 2, "--curve", "curve.svg")
    precision = next(float(line.split()[1]) for line in run.out.splitlines() if line.startswith("ensemble"))
    assert 0.35 < precision < 0.65
    assert "95% interval" in run.out
    assert "ensemble" in Path("curve.svg").read_text()


def test_ordinary_chat_alone_gives_a_false_alert_rate(nightlight):
    run = nightlight("evaluate", write("rows.jsonl", [("good morning", "none")]))
    assert "no recall to measure" in run.out
    assert "per 10,000 rows labelled none: 0.0" in run.out


@pytest.mark.parametrize("command", [("train", "--out", "model"), ("evaluate", "--folds", 3)])
@pytest.mark.parametrize(
    ("labels", "cause"),
    [
        (["none"] * 40, "only one class"),
        (["none"] * 40 + ["risk"] * 3, "too few rows: 3 are labelled risk or urgent"),
        (["none", "sad"], "line 2"),
        ([], "too few rows"),
    ],
)
def test_rows_that_cannot_be_learned_from_are_refused_with_the_cause(nightlight, command, labels, cause):
    run = nightlight(*command, write("rows.jsonl", [(f"row {n}", label) for n, label in enumerate(labels)]))
    assert run.code == 1
    assert cause in run.err
    assert not Path("model").exists()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("train", "--out", "rows.jsonl/model"), "not a folder"),
        (("train", "--out", "model", "--liwc", "rows.jsonl"), "not a LIWC dictionary"),
        (("train", "--out", "model", "--ordinary", "rows.jsonl"), "too few ordinary messages"),
        (("evaluate", "--curve", "curve.doc"), ".png"),
        (("evaluate", "--folds", 2, "--rules-only"), "not trained"),
    ],
)
def test_a_bad_option_is_refused_before_any_training(nightlight, rows, arguments, cause):
    assert cause in nightlight(*arguments, write("rows.jsonl", rows)).err
