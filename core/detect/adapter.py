"""What fine-tuning changed in the English encoder: a megabyte in place of a second copy of it."""

import hashlib
import io
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

_FACTORS = ("up", "down")


@dataclass(frozen=True)
class Adapter:
    # A NumPy archive, with two thin 8-bit matrices and a scale for each linear layer.
    packed: bytes

    @classmethod
    def of(cls, changes: Mapping[str, tuple[np.ndarray, np.ndarray]]) -> Self:
        """From the two factors of each layer's change."""
        arrays = {}
        for layer, factors in changes.items():
            scales = [np.abs(factor).max().clip(1e-9) / 127 for factor in factors]
            arrays[f"{layer}.scale"] = np.prod(scales)
            for name, factor, scale in zip(_FACTORS, factors, scales, strict=True):
                arrays[f"{layer}.{name}"] = np.rint(factor / scale).astype(np.int8)
        packed = io.BytesIO()
        np.savez_compressed(packed, allow_pickle=False, **arrays)
        return cls(packed.getvalue())

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.packed).hexdigest()

    def apply(self, weights: dict[str, np.ndarray]) -> None:
        """Change the published weights in place."""
        arrays = np.load(io.BytesIO(self.packed), allow_pickle=False)
        for layer in {name.rpartition(".")[0] for name in arrays}:
            up, down = (arrays[f"{layer}.{name}"].astype(np.float32) for name in _FACTORS)
            weights[f"{layer}.weight"] = weights[f"{layer}.weight"] + up @ down * arrays[f"{layer}.scale"]
