import json
import shutil

import numpy as np
import pytest
from nightlight.core import Detector
from nightlight.core.detect.model import SHIPPED
from nightlight.core.errors import ModelError


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(SHIPPED, tmp_path / "model")


def edit_card(folder, **changes):
    card = folder / "model.json"
    card.write_text(json.dumps(json.loads(card.read_text()) | changes))


def test_the_environment_names_the_model(folder, monkeypatch):
    edit_card(folder, recall={"rules": {"en": 0.25}})
    monkeypatch.setenv("NIGHTLIGHT_MODEL_DIR", str(folder))
    assert Detector.load().recall == {"rules": {"en": 0.25}}


def test_a_model_is_small_and_holds_no_pickle():
    with np.load(SHIPPED / "weights.npz", allow_pickle=False) as arrays:
        assert all(arrays[name].dtype != object for name in arrays)
    assert sum(path.stat().st_size for path in SHIPPED.iterdir()) < 8_000_000


@pytest.mark.parametrize(
    ("harm", "cause"),
    [
        (shutil.rmtree, "no model can be read.*NIGHTLIGHT_MODEL_DIR"),
        (lambda folder: (folder / "weights.npz").unlink(), "weights.npz: No such file"),
        (lambda folder: (folder / "weights.npz").write_bytes(b"PK"), "damaged: weights.npz"),
        (lambda folder: (folder / "adapter.npz").write_bytes(b"PK"), "damaged: adapter.npz"),
        (lambda folder: (folder / "model.json").write_text("{"), "damaged: model.json"),
        (lambda folder: (folder / "model.json").write_text("[]"), "damaged: model.json"),
        (lambda folder: edit_card(folder, format=99), "has format 99"),
    ],
)
def test_a_damaged_model_is_refused_with_the_cause(folder, harm, cause):
    harm(folder)
    with pytest.raises(ModelError, match=cause):
        Detector.load(folder)


def test_a_model_outlives_edited_word_lists_and_says_so(folder):
    edit_card(folder, lexicons={"rules": "older"})
    detector = Detector.load(folder)
    assert detector.lexicons_changed
    assert detector.assess("I want to kill myself").level.alerts


def test_a_model_fitted_with_another_encoder_runs_without_it(folder, monkeypatch):
    monkeypatch.delenv("NIGHTLIGHT_ENCODER")
    edit_card(folder, encoder="another")
    detector = Detector.load(folder)
    assert detector.mode == "no_encoder"
    assert "another encoder" in detector.encoder_problem
