"""Turns the published BERT weights into an 8-bit CTranslate2 model, with no PyTorch."""

import json
import re
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import common_spec, transformer_spec
from safetensors import safe_open

from .adapter import Adapter
from .encoder_sources import CONFIG, WEIGHTS


def convert(source: Path, target: Path, layers: int, adapter: Adapter | None) -> None:
    """Write the first layers of the model in `source` to the empty folder `target`."""
    config = json.loads((source / CONFIG).read_text(encoding="utf-8"))
    weights = _read(source / WEIGHTS, layers)
    if adapter:
        adapter.apply(weights)

    def fill_norm(spec: Any, name: str) -> None:
        spec.gamma, spec.beta = weights[f"{name}.LayerNorm.weight"], weights[f"{name}.LayerNorm.bias"]

    def fill_linear(spec: Any, *names: str) -> None:
        spec.weight = np.concatenate([weights[f"{name}.weight"] for name in names])
        spec.bias = np.concatenate([weights[f"{name}.bias"] for name in names])

    encoder: Any = transformer_spec.TransformerEncoderSpec(
        layers,
        config["num_attention_heads"],
        pre_norm=False,
        activation=common_spec.Activation.GELU,
        layernorm_embedding=True,
    )
    encoder.scale_embeddings = False
    words = weights["embeddings.word_embeddings.weight"]
    encoder.embeddings[0].weight = words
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
    # The encoder is fed ids, so the tokens' names do not matter.
    model.register_vocabulary(list(map(str, range(len(words)))))
    model.validate()
    model.optimize(quantization="int8")
    model.save(str(target))


def _read(path: Path, layers: int) -> dict[str, np.ndarray]:
    with safe_open(path, "numpy") as file:
        names = file.offset_keys()
    weights = {}
    for name in names:
        if (layer := re.search(r"layer\.(\d+)", name)) and int(layer[1]) >= layers:
            continue
        # The Chinese model is published with a head around it, and with older names for its norms.
        plain = name.removeprefix("bert.").replace(".gamma", ".weight").replace(".beta", ".bias")
        # Left open, the file would be in memory twice: mapped, and copied.
        with safe_open(path, "numpy") as file:
            weights[plain] = file.get_tensor(name)
    return weights
