"""The detector's public face."""

import logging
import math
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Self

from ..assessment import MAX_TEXT_LENGTH, Assessment, Level, Post, Reason, Thresholds
from ..errors import InputError, LimitError, ModelError
from .cascade import Cascade, Cleared, Vote
from .encoder import Encoder
from .habits import nudge
from .linear import ALERT, DISTRESS, URGENT
from .model import SHIPPED, Model
from .rules import Reading, Rules
from .stack import sigmoid
from .word_lists import huang_lists

log = logging.getLogger(__name__)

_DEFAULT = Thresholds()
_BLANK = Assessment(Level.NONE, 0.0)
# What the gate clears is graded from 0 up to this.
_CLEARED_SCORE = 0.02
_BATCH_CHARACTERS = 100_000


class Detector:
    """Assesses texts in Chinese and English. Threads may share one."""

    def __init__(self, model: Model | None, encoder: Encoder | None = None) -> None:
        self._rules = Rules.load()
        self._cascade = Cascade(model, self._rules, encoder) if model else None
        card = model.card if model else {}
        self._habits: list[str] = card.get("habits", [])
        # "encoder", "no_encoder" or "rules".
        self.mode = "rules" if model is None else "encoder" if encoder else "no_encoder"
        # By mode, then "en" or "zh"; empty unless it was measured for this model.
        self.recall: dict[str, dict[str, float]] = card.get("recall", {})
        # Why the encoder was wanted but does not run, with the fix.
        self.encoder_problem: str | None = None
        # Whether the word lists were edited since the model was fitted. It still works, less well calibrated.
        self.lexicons_changed = bool(model) and any(
            card["lexicons"].get(name) != digest for name, digest in lexicon_digests().items()
        )

    @classmethod
    def load(
        cls, model_dir: Path | None = None, *, encoder: bool = True, encoder_dir: Path | None = None
    ) -> Self:
        """The model in `model_dir`, else in NIGHTLIGHT_MODEL_DIR, else the shipped one."""
        model = Model.load(Path(model_dir or os.environ.get("NIGHTLIGHT_MODEL_DIR") or SHIPPED).expanduser())
        if not (encoder and encoder_wanted() and model.weights.encoder):
            return cls(model)
        try:
            if model.card["encoder"] != Encoder.name:
                raise ModelError("the model was fitted with another encoder; run `nightlight train` again")
            return cls(model, Encoder(encoder_dir))
        except ModelError as error:
            detector = cls(model)
            detector.encoder_problem = str(error)
            log.warning("Running without the sentence encoder, so more is missed: %s", error)
            return detector

    @classmethod
    def load_rules(cls) -> Self:
        """A detector with no trained model at all."""
        return cls(None)

    def assess(self, text: str | Post, *, rules_only: bool = False) -> Assessment:
        _length(text)
        return self._assess([text], rules_only)[0]

    def assess_many(self, texts: Iterable[str | Post], *, rules_only: bool = False) -> list[Assessment]:
        """The same results as `assess` gives one by one, faster."""
        if isinstance(texts, str):
            raise InputError("assess_many takes a list of texts; for one text, call assess")
        return [result for batch in _batches(texts) for result in self._assess(batch, rules_only)]

    def _assess(self, posts: list[str | Post], rules_only: bool) -> list[Assessment]:
        if rules_only or not self._cascade:
            return [self._by_rules(_text(post)) for post in posts]
        return [
            self._by_votes(result)
            if isinstance(result, list)
            else _cleared(result)
            if _text(post).strip()
            else _BLANK
            for post, result in zip(posts, self._cascade.read(posts), strict=True)
        ]

    def _by_rules(self, text: str) -> Assessment:
        reading = self._rules.read(text)
        return _assessment(reading.risk, reading.distress, reading.urgency, reading, {"rules": reading.risk})

    def _by_votes(self, votes: list[Vote]) -> Assessment:
        assert self._cascade
        post, calibration = votes[0].passage.post, self._cascade.calibration
        if not votes[0].passage.text.strip():
            return _BLANK
        shift = nudge(post, self._habits)
        scored = [(calibration.logits(vote.raw, vote.passage.language), vote) for vote in votes]
        top, vote = max(scored, key=lambda pair: pair[0][ALERT])
        # A plan anywhere among the alarming passages makes the whole text urgent.
        urgency = max(logits[URGENT] for logits, _ in scored if logits[ALERT] >= min(top[ALERT], 0))
        distress = max(top[ALERT], *(logits[DISTRESS] for logits, _ in scored))
        whole = (vote.passage.reading for vote in votes if vote.passage.source == post.text)
        reading = next(whole, None) or self._rules.read(post.text)
        voters = {name: sigmoid(2 * float(margins[ALERT])) for name, margins in vote.margins.items()}
        scores = sigmoid(top[ALERT] + shift), sigmoid(distress + shift), sigmoid(urgency)
        return _assessment(*scores, reading, {"rules": reading.risk, **voters})


def encoder_wanted() -> bool:
    return os.environ.get("NIGHTLIGHT_ENCODER", "").strip().lower() not in (
        "off",
        "0",
        "false",
        "no",
        "n",
        "f",
    )


def lexicon_digests() -> dict[str, str]:
    return {"rules": Rules.load().digest, "huang": huang_lists().digest}


def _assessment(
    score: float, distress: float, urgency: float, reading: Reading, voters: dict[str, float]
) -> Assessment:
    # Any preset or nudge may flag a text that the default does not, and its card needs a reason too.
    reasons = reading.reasons or ((Reason.WORDING,) if max(score, distress) > _CLEARED_SCORE else ())
    level = _DEFAULT.level(score, distress, urgency)
    return Assessment(level, score, distress, urgency, reading.cues, reasons, voters)


def _cleared(leads: Cleared) -> Assessment:
    score = _CLEARED_SCORE * math.exp(min(leads[ALERT], 0) * 4)
    return Assessment(Level.NONE, score, max(score, _CLEARED_SCORE * math.exp(min(leads[DISTRESS], 0) * 4)))


def _text(post: str | Post) -> str:
    return post if isinstance(post, str) else post.text


def _length(post: str | Post) -> int:
    text = post.text if isinstance(post, Post) else post
    if not isinstance(text, str):
        raise InputError(f"a text must be a str or a Post, not {type(text).__name__}")
    if len(text) > MAX_TEXT_LENGTH:
        raise LimitError(
            f"a text of {len(text):,} characters is past the limit of {MAX_TEXT_LENGTH:,}; split it"
        )
    return len(text)


def _batches(posts: Iterable[str | Post]) -> Iterator[list[str | Post]]:
    """Batches of a bounded size, so that memory does not grow with the input."""
    batch: list[str | Post] = []
    characters = 0
    for post in posts:
        batch.append(post)
        characters += _length(post) + 10
        if characters >= _BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch
