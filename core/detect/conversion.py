"""Turns the published BERT weights into an 8-bit CTranslate2 model, with no PyTorch."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import common_spec, model_spec, transformer_spec
from safetensors import safe_open

from .adapter import Adapter
from .encoder_sources import CONFIG, WEIGHTS

_SPECIAL = ["<s>", "<pad>", "</s>", "<unk>"]
_WORDS = "embeddings.word_embeddings.weight"


def convert(source: Path, target: Path, adapter: Adapter | None) -> None:
    """Write the model in `source` to the empty folder `target`."""
    config = json.loads((source / CONFIG).read_text(encoding="utf-8"))
    with safe_open(source / WEIGHTS, "numpy") as file:
        weights = {name: file.get_tensor(name) for name in file.offset_keys() if name != _WORDS}
    if adapter:
        adapter.apply(weights)

    def fill_norm(spec: Any, name: str) -> None:
        spec.gamma, spec.beta = weights[f"{name}.LayerNorm.weight"], weights[f"{name}.LayerNorm.bias"]

    def fill_linear(spec: Any, *names: str) -> None:
        spec.weight = np.concatenate([weights[f"{name}.weight"] for name in names])
        spec.bias = np.concatenate([weights[f"{name}.bias"] for name in names])

    encoder: Any = transformer_spec.TransformerEncoderSpec(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        pre_norm=False,
        activation=common_spec.Activation.GELU,
        layernorm_embedding=True,
    )
    encoder.scale_embeddings = False
    words = encoder.embeddings[0]
    words.weight = np.ones((len(_SPECIAL), config["hidden_size"]), np.float32)
    # Every token has type 0, so its vector folds into the positions.
    encoder.position_encodings.encodings = (
        weights["embeddings.position_embeddings.weight"]
        + weights["embeddings.token_type_embeddings.weight"][0]
    )
    fill_norm(encoder.layernorm_embedding, "embeddings")
    for number, layer in enumerate(encoder.layer):
        name = f"encoder.layer.{number}"
        projections = (f"{name}.attention.self.{part}" for part in ("query", "key", "value"))
        fill_linear(layer.self_attention.linear[0], *projections)
        fill_linear(layer.self_attention.linear[1], f"{name}.attention.output.dense")
        fill_norm(layer.self_attention.layer_norm, f"{name}.attention.output")
        fill_linear(layer.ffn.linear_0, f"{name}.intermediate.dense")
        fill_linear(layer.ffn.linear_1, f"{name}.output.dense")
        fill_norm(layer.ffn.layer_norm, f"{name}.output")

    model: Any = transformer_spec.TransformerEncoderModelSpec(encoder)
    model.config.layer_norm_epsilon = config["layer_norm_eps"]
    # The encoder is fed ids, and a full vocabulary would only slow its start.
    model.register_vocabulary(_SPECIAL)
    model.validate()
    model.optimize(quantization="int8")
    words.weight, words.weight_scale = map(
        model_spec.NumpyVariable, _quantised_words(source / WEIGHTS, config["vocab_size"])
    )
    model.save(str(target))


def _quantised_words(path: Path, count: int, step: int = 20_000) -> tuple[np.ndarray, np.ndarray]:
    """The word vectors in 8 bits, a slice at a time: all at once would take over 1 GB."""
    rows, scales = [], []
    for start in range(0, count, step):
        with safe_open(path, "numpy") as file:
            vectors = file.get_slice(_WORDS)[start : min(start + step, count)]
        scales.append(127 / np.abs(vectors).max(axis=1).clip(1e-6))
        rows.append(np.rint(vectors * scales[-1][:, None]).astype(np.int8))
    return np.concatenate(rows), np.concatenate(scales)
