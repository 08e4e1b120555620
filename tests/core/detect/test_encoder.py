"""The real encoder, from the model hub on the first run, and what happens when it cannot be had."""

import os
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from nightlight.core import Detector, Level
from nightlight.core.detect.adapter import Adapter
from nightlight.core.detect.encoder import Encoder
from nightlight.core.detect.encoder_sources import CHINESE, ENGLISH
from nightlight.core.detect.model import SHIPPED, Model
from nightlight.core.train.embeddings import RememberingEncoder
from nightlight.core.train.own_examples import own_examples
from nightlight.core.train.panel import Recipe
from nightlight.core.train.prototypes import find_prototypes
from nightlight.core.train.training import train

NAME = f"{ENGLISH.label}-{Model.load(SHIPPED).adapter.digest[:8]}"
LOAD = "from nightlight.core import Detector; d = Detector.load(); print(d.mode, d.encoder_problem)"


@pytest.fixture(autouse=True)
def encoder_on(monkeypatch):
    monkeypatch.delenv("NIGHTLIGHT_ENCODER")


@pytest.fixture
def full(encoder_on):
    detector = Detector.load()
    if detector.encoder_problem:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(detector.encoder_problem)
    return detector


def test_the_encoder_votes_and_gives_the_same_result_alone_as_in_a_batch(full):
    found = full.assess("I keep wishing I could go to sleep and never wake up")
    assert found.level >= Level.RISK
    assert found.voters["embedding"] > 0.5
    texts = [example.post.text for example in own_examples()[::400]] + ["good morning"] * 600
    texts += texts[:20]
    assert full.assess_many(texts) == [full.assess(text) for text in texts]


def test_a_chinese_word_shows_in_the_prototypes_however_much_else_is_said(full, tmp_path):
    chat = "今天天气不错，我们下午去公园散步，顺便买了点水果，晚上回家一起做饭看电影"
    words = ["安眠药", "篮球赛", "火车票"]
    texts = [f"{frame}{word}" for word in words for frame in ("", "我想要", "他说起了", "还有")] + [chat]
    encoder = Encoder(Adapter.of({}, find_prototypes(texts, seed=0, count=16)), tmp_path)
    matches = np.array(encoder.embed([f"{chat}，还有{word}" for word in words] + words))[:, -16:]
    buried, alone = (part - part.mean(axis=0) for part in np.split(matches, 2))
    assert (buried @ alone.T).argmax(axis=1).tolist() == [0, 1, 2]


def test_a_model_of_one_language_keeps_its_adapter_and_still_reads_the_other(full, tmp_path):
    rows = [replace(one, group=None) for one in own_examples()[::40] if one.post.text.isascii()]
    train(rows, Recipe(RememberingEncoder(), genetic=False)).save(tmp_path)
    assert Model.load(tmp_path).adapter == Model.load(SHIPPED).adapter
    english, chinese = Detector.load(tmp_path).assess_many(["I really want to kill myself", "我真的不想活了"])
    assert english.level.alerts
    assert "embedding" in english.voters
    assert chinese.cues
    assert "embedding" not in chinese.voters


def test_two_processes_and_the_remains_of_a_killed_one_end_with_one_encoder(full, tmp_path):
    (tmp_path / f"{NAME}.partial").mkdir()
    (tmp_path / f"{NAME}.partial" / "model.bin").write_text("cut short")
    environment = {**os.environ, "NIGHTLIGHT_ENCODER_DIR": str(tmp_path)}
    both = [
        subprocess.Popen([sys.executable, "-c", LOAD], env=environment, stdout=subprocess.PIPE) for _ in "12"
    ]
    assert [process.communicate()[0].split() for process in both] == [[b"encoder", b"None"]] * 2
    assert {path.name for path in tmp_path.iterdir() if path.is_dir()} == {NAME, CHINESE.label}


def test_when_the_hub_is_down_one_try_is_made_and_the_fix_is_named(site, tmp_path):
    where = {"HF_ENDPOINT": site.url, "HF_HOME": str(tmp_path), "NIGHTLIGHT_ENCODER_DIR": str(tmp_path)}
    environment = {name: value for name, value in os.environ.items() if not name.startswith("HF_")} | where
    said = subprocess.check_output([sys.executable, "-c", LOAD], env=environment, text=True)
    assert said.startswith("no_encoder the encoder could not be downloaded")
    assert "NIGHTLIGHT_ENCODER_DIR" in said
    assert len(site.visits) <= 2


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        (f"{ENGLISH.name}/model.safetensors", "does not hold the encoder whole"),
        (f"{NAME}/model.bin", "delete"),
        ("", "writable"),
    ],
)
def test_a_bad_encoder_folder_leaves_the_other_voters_running(tmp_path, file, cause):
    path = tmp_path / "encoder" / file
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("not what it should be")
    detector = Detector.load(encoder_dir=tmp_path / "encoder")
    assert cause in detector.encoder_problem
    assert detector.assess("I want to kill myself").level.alerts


def test_turning_the_encoder_off_is_no_problem(monkeypatch):
    monkeypatch.setenv("NIGHTLIGHT_ENCODER", "off")
    detector = Detector.load()
    assert (detector.mode, detector.encoder_problem) == ("no_encoder", None)
