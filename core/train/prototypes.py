"""Finds the prototypes by which the Chinese encoder's tokens are pooled."""

from collections.abc import Sequence
from random import Random

import numpy as np
from sklearn.cluster import MiniBatchKMeans
from sklearn.preprocessing import normalize

from ..detect.encoder import start_encoder
from ..detect.encoder_sources import CHINESE

_TOKENS = 100_000


def find_prototypes(texts: Sequence[str], seed: int, count: int = 768) -> np.ndarray:
    """A row for each cluster of tokens, as the encoder reads them in these texts. No label is used."""
    tokenize, model = start_encoder(CHINESE, None, None)
    tokens: list[np.ndarray] = []
    for text in Random(seed).sample(texts, len(texts)):
        tokens += list(np.array(model.forward_batch([tokenize(text)]).last_hidden_state)[0])
        if len(tokens) >= _TOKENS:
            break
    states = np.array(tokens)
    spread = states.std(axis=0)
    directions = normalize((states - states.mean(axis=0)) / spread)
    clusters = MiniBatchKMeans(count, batch_size=4096, random_state=seed).fit(directions)
    # Standardising is folded in. Its shift is left out, since the SVM standardises each feature anyway.
    return clusters.cluster_centers_ / spread
