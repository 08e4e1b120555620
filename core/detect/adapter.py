"""What Nightlight adds to the published encoders: two megabytes in place of a second copy of them."""

import hashlib
import io
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

# The two factors of each layer's change.
type Changes = Mapping[str, tuple[np.ndarray, np.ndarray]]

_FACTORS = ("up", "down")


@dataclass(frozen=True)
class Adapter:
    # A NumPy archive. For English, what fine-tuning changed: two thin 8-bit matrices and a scale for each
    # linear layer. For Chinese, the prototypes.
    packed: bytes

    @classmethod
    def of(cls, changes: Changes, prototypes: np.ndarray) -> Self:
        # Only a prototype's direction matters, so each takes the whole 8-bit range.
        stretched = prototypes * 127 / np.abs(prototypes).max(axis=1, keepdims=True)
        arrays: dict[str, Any] = {"prototypes": np.rint(stretched).astype(np.int8)}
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

    @cached_property
    def prototypes(self) -> np.ndarray:
        """A row for each kind of token that the Chinese encoder tells apart."""
        return np.load(io.BytesIO(self.packed), allow_pickle=False)["prototypes"].astype(np.float32)

    def apply(self, weights: dict[str, np.ndarray]) -> None:
        """Change the published English weights in place."""
        arrays = np.load(io.BytesIO(self.packed), allow_pickle=False)
        for layer in (name.removesuffix(".scale") for name in arrays if name.endswith(".scale")):
            up, down = (arrays[f"{layer}.{name}"].astype(np.float32) for name in _FACTORS)
            weights[f"{layer}.weight"] = weights[f"{layer}.weight"] + up @ down * arrays[f"{layer}.scale"]
