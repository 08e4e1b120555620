# pyright: reportMissingImports=false
"""Fine-tunes a published encoder on labelled passages, as a low-rank adapter. Nothing else needs PyTorch."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from peft import LoraConfig, get_peft_model
from peft.tuners.lora import LoraLayer
from tqdm import tqdm
from transformers import AutoModel

from ..detect.adapter import Changes
from ..detect.encoder_sources import read_tokenizer
from ..detect.linear import ALERT, DISTRESS, HEADS, URGENT
from .examples import UNASKED, leniency

_RANK, _STRENGTH = 16, 2
_BATCH, _LEARNING_RATE, _WARM_UP = 32, 1e-3, 0.06
# More make it sure of everything, also of the ordinary messages that it gets wrong.
_EPOCHS = 2
# The labels are model-made or noisy, so none is taken as certain.
_DOUBT = 0.02
# The share of the harmless texts that joins each later epoch: those that look most alarming by then.
_MINED = 0.12
# The share of tokens hidden at each step, so that no one word comes to decide. The id is BERT's [MASK].
_HIDDEN, _MASK = 0.08, 103
# What a model-written row counts for.
_WRITTEN = 0.6
# 16-bit floats are faster where the processor has them, and many times slower where they are emulated.
_HALF = any(torch.cpu.get_capabilities().get(name) for name in ("avx512_bf16", "amx_bf16", "bf16"))


def adapt(
    folder: Path,
    texts: Sequence[str],
    targets: np.ndarray,
    written: np.ndarray,
    harmless: Sequence[str],
    seed: int,
    epochs: int = _EPOCHS,
) -> Changes:
    """`folder` holds the published files, and `targets` has a column for each head."""
    torch.manual_seed(seed)
    random, reader = np.random.default_rng(seed), _Reader(folder)
    tokens = list(map(read_tokenizer(folder), (*texts, *harmless)))
    calm = np.zeros((len(harmless), len(HEADS)), targets.dtype)
    calm[:, URGENT] = UNASKED
    targets = np.vstack([targets, calm])
    wanted, costs = torch.tensor(targets).float().clip(_DOUBT, 1 - _DOUBT), torch.tensor(leniency(targets))
    costs[:, [DISTRESS, URGENT]] /= 2
    costs[np.flatnonzero(written)] *= _WRITTEN
    optimiser = torch.optim.AdamW(reader.learning, fused=True)
    labelled, pool = np.split(np.arange(len(tokens)), [len(texts)])

    def most_alarming() -> np.ndarray:
        logits = np.full(len(tokens), -np.inf)
        with torch.no_grad():
            for rows in tqdm(_batches(pool, tokens, random), "Mining", mininterval=10):
                logits[rows] = reader.logits([tokens[row] for row in rows])[:, ALERT].numpy()
        return np.argsort(-logits)[: int(_MINED * len(pool))]

    for epoch in range(epochs):
        batches = _batches(np.append(labelled, most_alarming()) if epoch else labelled, tokens, random)
        for step, rows in enumerate(tqdm(batches, f"Epoch {epoch + 1}", mininterval=10)):
            done = (epoch + (step + 0.5) / len(batches)) / epochs
            optimiser.param_groups[0]["lr"] = _LEARNING_RATE * min(done / _WARM_UP, 1 - done)
            logits = reader.logits([_masked(tokens[row], random) for row in rows])
            torch.nn.functional.binary_cross_entropy_with_logits(logits, wanted[rows], costs[rows]).backward()
            torch.nn.utils.clip_grad_norm_(reader.learning, 1)
            optimiser.step()
            optimiser.zero_grad()
    return reader.changes()


class _Reader:
    """The encoder with a trainable adapter, and a linear head that serves only to train it."""

    def __init__(self, folder: Path) -> None:
        self._published = AutoModel.from_pretrained(
            folder, add_pooling_layer=False, attn_implementation="eager"
        )
        config = LoraConfig(r=_RANK, lora_alpha=_RANK * _STRENGTH, target_modules="all-linear")
        self._model = get_peft_model(self._published.bfloat16() if _HALF else self._published, config).eval()
        self._head = torch.nn.Linear(2 * self._published.config.hidden_size, len(HEADS))
        every = (*self._model.parameters(), *self._head.parameters())
        self.learning = [parameter for parameter in every if parameter.requires_grad]

    def logits(self, tokens: list[list[int]]) -> Any:
        ids = torch.nn.utils.rnn.pad_sequence(list(map(torch.tensor, tokens)), True, padding_value=-1)
        with torch.autocast("cpu", torch.bfloat16, enabled=_HALF):
            states = self._model(input_ids=ids.clip(0), attention_mask=ids >= 0).last_hidden_state.float()
        real = (ids >= 0)[..., None]
        mean, most = (states * real).sum(1) / real.sum(1), states.masked_fill(~real, -1e4).max(1).values
        return self._head(torch.hstack([mean, most]))

    def changes(self) -> Changes:
        changes = {}
        for name, layer in self._published.named_modules():
            if isinstance(layer, LoraLayer):
                up, down = (side["default"].weight.detach().numpy() for side in (layer.lora_B, layer.lora_A))
                changes[name] = _STRENGTH * up, down
        return changes


def _masked(tokens: list[int], random: np.random.Generator) -> list[int]:
    start, *words, end = tokens
    return [start, *np.where(random.random(len(words)) < _HIDDEN, _MASK, words).astype(int).tolist(), end]


def _batches(rows: np.ndarray, tokens: list[list[int]], random: np.random.Generator) -> list[np.ndarray]:
    """Rows of about one length share a batch, so that little time goes on padding."""
    rows = rows[np.argsort([len(tokens[row]) + 2 * random.random() for row in rows])]
    return [rows[at : at + _BATCH] for at in random.permutation(range(0, len(rows), _BATCH))]
