"""Needs the `adapt` extra; `make adapter` runs it."""

import numpy as np
import pytest
from nightlight.core.detect.adapter import Adapter
from nightlight.core.detect.encoder import Encoder
from nightlight.core.detect.encoder_files import encoder_folder, published
from nightlight.core.detect.encoder_sources import ENGLISH

adaptation = pytest.importorskip("nightlight.core.train.adaptation")


def test_what_is_learned_in_pytorch_shows_in_the_converted_encoder(tmp_path):
    # Classes that have nothing to do with meaning, so the published encoder cannot already part them.
    texts = [f"the {colour} {thing}" for colour in ("red", "blue") for thing in ("door", "kite")]
    labels = np.array([1, 0, 0, 1])
    targets = np.tile(labels[:, None], 3)
    changes = adaptation.adapt(
        published(ENGLISH, encoder_folder()), texts, targets, np.zeros(4, bool), [], 0, epochs=60
    )

    def nearest(changes):
        vectors = np.array(Encoder(Adapter.of(changes, np.eye(768)), tmp_path).embed(texts))
        return np.linalg.norm(vectors[:, None] - vectors, axis=2).argsort(axis=1)[:, 1]

    assert (labels[nearest({})] != labels).all()
    assert (labels[nearest(changes)] == labels).all()
