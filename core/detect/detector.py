"""The detector's public face."""

import logging
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Self

from ..assessment import MAX_TEXT_LENGTH, Assessment, Level, Post, Reason, Thresholds
from ..errors import InputError, LimitError, ModelError
from .cascade import Cascade, Result, text_of
from .encoder import Encoder
from .habits import nudge
from .linear import ALERT, DISTRESS, URGENT
from .model import SHIPPED, Model
from .rules import Reading, Rules
from .stack import sigmoid
from .word_lists import huang_lists

log = logging.getLogger(__name__)

_DEFAULT = Thresholds()
# What the gate clears is graded from this score down to 0. Made once, since most chat ends here.
_CLEARED_SCORE, _GRADES_A_MARGIN = 0.02, 200
_CLEARED = tuple(
    Assessment(Level.NONE, score, score)
    for score in (_CLEARED_SCORE * (1 - n / 600) ** 8 for n in range(601))
)
# From this urgency up the rules are not outvoted: open data has almost no acts in progress to learn from.
_PLAINLY_URGENT = 0.7
_OFF = ("off", "0", "false", "no", "n", "f")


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
        if not (encoder and encoder_wanted() and model.adapter):
            return cls(model)
        try:
            if model.card["encoder"] != Encoder.name:
                raise ModelError("the model was fitted with another encoder; run `nightlight train` again")
            return cls(model, Encoder(model.adapter, encoder_dir))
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
        if rules_only or not self._cascade:
            return self._by_rules(text_of(_checked(text)))
        return self._by_cascade(self._cascade.read(_checked(text)))

    def assess_many(self, texts: Iterable[str | Post], *, rules_only: bool = False) -> list[Assessment]:
        """The same results as `assess` gives one by one, faster."""
        if isinstance(texts, str):
            raise InputError("assess_many takes a list of texts; for one text, call assess")
        if rules_only or not self._cascade:
            return [self.assess(text, rules_only=True) for text in texts]
        return list(map(self._by_cascade, self._cascade.read_many(map(_checked, texts))))

    def _by_rules(self, text: str) -> Assessment:
        reading = self._rules.read(text)
        return _assessment(reading.risk, reading.distress, reading.urgency, reading, {"rules": reading.risk})

    def _by_cascade(self, votes: Result) -> Assessment:
        if not isinstance(votes, list):
            return _CLEARED[int(min(max(-votes * _GRADES_A_MARGIN, 0), len(_CLEARED) - 1))]
        assert self._cascade
        post, calibration = votes[0].passage.post, self._cascade.calibration
        shift = nudge(post, self._habits)
        scored = [(calibration.logits(vote.raw, vote.passage.language), vote) for vote in votes]
        top, vote = max(scored, key=lambda pair: pair[0][ALERT])
        # A plan anywhere among the alarming passages makes the whole text urgent.
        urgency = max(logits[URGENT] for logits, _ in scored if logits[ALERT] >= min(top[ALERT], 0))
        distress = max(top[ALERT], *(logits[DISTRESS] for logits, _ in scored))
        whole = (vote.passage.reading for vote in votes if vote.passage.source == post.text)
        reading = next(whole, None) or self._rules.read(post.text)
        voters = {name: sigmoid(2 * float(margins[ALERT])) for name, margins in vote.margins.items()}
        plain = reading.urgency if reading.urgency >= _PLAINLY_URGENT else 0
        scores = sigmoid(top[ALERT] + shift), sigmoid(distress + shift), max(sigmoid(urgency), plain)
        return _assessment(*scores, reading, {"rules": reading.risk, **voters})


def encoder_wanted() -> bool:
    return os.environ.get("NIGHTLIGHT_ENCODER", "").strip().lower() not in _OFF


def lexicon_digests() -> dict[str, str]:
    return {"rules": Rules.load().digest, "huang": huang_lists().digest}


def _assessment(
    score: float, distress: float, urgency: float, reading: Reading, voters: dict[str, float]
) -> Assessment:
    # Any preset or nudge may flag a text that the default does not, and its card needs a reason too.
    reasons = reading.reasons or ((Reason.WORDING,) if max(score, distress) > _CLEARED_SCORE else ())
    level = _DEFAULT.level(score, distress, urgency)
    return Assessment(level, score, distress, urgency, reading.cues, reasons, voters)


def _checked(post: str | Post) -> str | Post:
    text = post.text if isinstance(post, Post) else post
    if not isinstance(text, str):
        raise InputError(f"a text must be a str or a Post, not {type(text).__name__}")
    if len(text) > MAX_TEXT_LENGTH:
        raise LimitError(
            f"a text of {len(text):,} characters is past the limit of {MAX_TEXT_LENGTH:,}; split it"
        )
    return post
