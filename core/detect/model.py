"""A trained model, and its folder: `model.json` and NumPy archives, with no pickle."""

import hashlib
import io
import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields, is_dataclass
from pathlib import Path
from typing import Any, get_args

import numpy as np

from ...lexicons import FOLDER
from ..errors import ConfigError, ModelError
from .adapter import Adapter
from .category_svm import CategorySvm
from .embedding_svm import EmbeddingSvms
from .linear import LinearSvm
from .ngram_svm import NgramSvm
from .stack import Calibration, Stack
from .svm import RbfSvm
from .word_lists import WordLists

SHIPPED = FOLDER / "model"
FORMAT = 1
_CARD, _WEIGHTS, ADAPTER = "model.json", "weights.npz", "adapter.npz"


@dataclass(frozen=True)
class EncoderStage:
    """What a model adds when the encoder runs."""

    # By language: the log-odds of an alert, by the other voters, from which a passage is embedded.
    gate: np.ndarray
    svms: EmbeddingSvms
    stack: Stack
    calibration: Calibration

    def svm_for(self, language: int, log_odds: float) -> RbfSvm | None:
        """None if such a passage is not to be embedded."""
        return self.svms.of(language) if log_odds >= self.gate[language] else None


@dataclass(frozen=True)
class Weights:
    first_pass: LinearSvm
    # By language: the first-pass margins, for an alert and for distress, that open the gate.
    gate: np.ndarray
    words: LinearSvm
    categories: CategorySvm
    ngrams: NgramSvm
    stack: Stack
    calibration: Calibration
    encoder: EncoderStage | None


@dataclass(frozen=True)
class Model:
    weights: Weights
    # The categories travel with the weights, which mean nothing without them.
    categories: WordLists
    # What it was fitted with and on, and what was measured of it.
    card: dict[str, Any]
    # The adapter travels with them too, unless they were fitted without the encoder.
    adapter: Adapter | None = None

    def save(self, folder: Path) -> None:
        packed = io.BytesIO()
        lists = np.frombuffer(json.dumps(self.categories.lists, ensure_ascii=False).encode(), np.uint8)
        np.savez_compressed(packed, allow_pickle=False, lists=lists, **dict(_flatten(self.weights)))
        files = {ADAPTER: self.adapter.packed} if self.adapter else {}
        files[_WEIGHTS] = packed.getvalue()
        checksums = {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
        card = {"format": FORMAT, **self.card, "sha256": checksums}
        files[_CARD] = f"{json.dumps(card, indent=2)}\n".encode()
        try:
            folder.mkdir(parents=True, exist_ok=True)
            # All are written in full before any replaces an older model's file.
            for name, content in files.items():
                (folder / f"{name}.partial").write_bytes(content)
            for name in files:
                (folder / f"{name}.partial").replace(folder / name)
        except OSError as error:
            raise ConfigError(f"cannot write the model to {folder}: {error.strerror}") from error

    @staticmethod
    def load(folder: Path) -> Model:
        try:
            card = json.loads((folder / _CARD).read_bytes())
            if card["format"] != FORMAT:
                raise ModelError(
                    f"the model in {folder} has format {card['format']}, and this Nightlight reads "
                    f"format {FORMAT}; run `nightlight train` again"
                )
            if missing := {"lexicons", "encoder", "habits"} - card.keys():
                raise KeyError(missing)
            arrays = dict(np.load(io.BytesIO(_checked(folder, _WEIGHTS, card)), allow_pickle=False))
            weights, categories = _rebuild(Weights, arrays), WordLists(json.loads(arrays["lists"].tobytes()))
            adapter = Adapter(_checked(folder, ADAPTER, card)) if weights.encoder else None
            return Model(weights, categories, card, adapter)
        except OSError as error:
            raise ModelError(
                f"no model can be read in {folder} ({Path(error.filename).name}: {error.strerror}); point "
                "NIGHTLIGHT_MODEL_DIR at a folder made by `nightlight train`, or unset it"
            ) from error
        except (ValueError, KeyError, TypeError) as error:
            raise ModelError(_damaged(folder, f"{_CARD} does not describe it")) from error


def _checked(folder: Path, name: str, card: dict[str, Any]) -> bytes:
    content = (folder / name).read_bytes()
    if hashlib.sha256(content).hexdigest() != card["sha256"][name]:
        raise ModelError(_damaged(folder, f"{name} does not match its checksum"))
    return content


def _damaged(folder: Path, cause: str) -> str:
    return f"the model in {folder} is damaged: {cause}; copy it again, or run `nightlight train` again"


def _flatten(part: Any, prefix: str = "") -> Iterator[tuple[str, np.ndarray]]:
    for field in fields(part):
        value = getattr(part, field.name)
        if is_dataclass(value):
            yield from _flatten(value, f"{prefix}{field.name}.")
        elif value is not None:
            yield prefix + field.name, value


def _rebuild(kind: Any, arrays: Mapping[str, np.ndarray], prefix: str = "") -> Any:
    values = {}
    for field in fields(kind):
        name, (inner, *optional) = prefix + field.name, get_args(field.type) or (field.type,)
        if not is_dataclass(inner):
            values[field.name] = arrays[name]
        elif optional and not any(key.startswith(f"{name}.") for key in arrays):
            values[field.name] = None
        else:
            values[field.name] = _rebuild(inner, arrays, f"{name}.")
    return kind(**values)
