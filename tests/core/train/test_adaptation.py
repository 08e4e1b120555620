"""Needs the `adapt` extra; `make adapter` runs it."""

import numpy as np
import pytest
from nightlight.core.detect.encoder import Encoder
from nightlight.core.detect.encoder_files import encoder_folder, published
from nightlight.core.detect.encoder_sources import ENGLISH

adaptation = pytest.importorskip("nightlight.core.train.adaptation")


def test_what_is_learned_in_pytorch_shows_in_the_converted_encoder(tmp_path):
    # Classes that have nothing to do with meaning, so the published encoder cannot already part them.
    texts = [f"the {colour} {thing}" for colour in ("red", "blue") for thing in ("door", "kite")]
    labels = np.array([1, 0, 0, 1])
    targets = np.tile(labels[:, None], 3)
    adapter = adaptation.adapt(
        published(ENGLISH, encoder_folder()), texts, targets, np.zeros(4, bool), [], 0, epochs=60
    )

    def nearest(vectors):
        vectors = np.array(vectors)
        return np.linalg.norm(vectors[:, None] - vectors, axis=2).argsort(axis=1)[:, 1]

    assert (labels[nearest(Encoder(None, tmp_path).embed(texts))] != labels).all()
    assert (labels[nearest(Encoder(adapter, tmp_path).embed(texts))] == labels).all()
