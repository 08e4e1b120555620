"""What goes into the detector and what comes out."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum

MAX_TEXT_LENGTH = 200_000


class Level(StrEnum):
    """How grave the writer's own state seems. Levels compare by gravity, not by spelling."""

    NONE = "none"
    DISTRESS = "distress"
    RISK = "risk"
    URGENT = "urgent"

    @property
    def rank(self) -> int:
        return _RANKS[self]

    @property
    def alerts(self) -> bool:
        return self >= Level.RISK

    def __lt__(self, other: str) -> bool:
        return _RANKS[self] < _RANKS[other]

    def __le__(self, other: str) -> bool:
        return _RANKS[self] <= _RANKS[other]

    def __gt__(self, other: str) -> bool:
        return _RANKS[self] > _RANKS[other]

    def __ge__(self, other: str) -> bool:
        return _RANKS[self] >= _RANKS[other]


_RANKS: dict[str, int] = {level: rank for rank, level in enumerate(Level)}


class Reason(StrEnum):
    """Why a text was flagged. Cards give these in plain words, so they never need the member's own."""

    WISH_TO_DIE = "wish_to_die"
    SUICIDAL_THOUGHTS = "suicidal_thoughts"
    SELF_HARM = "self_harm"
    ATTEMPT = "attempt"
    PLAN = "plan"
    MEANS = "means"
    TIME = "time"
    GOODBYE = "goodbye"
    IN_PROGRESS = "in_progress"
    HOPELESSNESS = "hopelessness"
    BURDEN = "burden"
    DISTRESS = "distress"
    # The trained models alone, with no rule behind them.
    WORDING = "wording"
    CUSTOM_PHRASE = "custom_phrase"
    # From the conversation around the text.
    SPLIT = "split"
    REPEATED = "repeated"
    BURST = "burst"
    NIGHT = "night"
    WORRIED_REPLIES = "worried_replies"


@dataclass(frozen=True, slots=True)
class Cue:
    """Words that counted: their lexicon group, and their span in the original text."""

    group: str
    start: int
    end: int
    text: str


@dataclass(frozen=True, slots=True)
class Post:
    """A text with what is known about it. What is absent is neutral; `time` is the writer's local time."""

    text: str
    time: datetime | None = None
    repost: bool | None = None
    user: str | None = None


@dataclass(frozen=True, slots=True)
class Assessment:
    """The verdict on one text. `level` is at the default thresholds; every score runs from 0 to 1."""

    level: Level
    # For `risk` or graver; this ranks findings.
    score: float
    # For `distress` or graver.
    distress: float = 0.0
    # For `urgent` rather than `risk`.
    urgency: float = 0.0
    cues: tuple[Cue, ...] = ()
    reasons: tuple[Reason, ...] = ()
    voters: Mapping[str, float] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Thresholds:
    """Where each level starts. Scores are calibrated so that a number means the same for any voters."""

    distress: float = 0.5
    risk: float = 0.5
    urgent: float = 0.5

    def level(self, score: float, distress: float, urgency: float) -> Level:
        if score >= self.risk:
            return Level.URGENT if urgency >= self.urgent else Level.RISK
        return Level.DISTRESS if distress >= self.distress else Level.NONE


PRESETS = {
    "quiet": Thresholds(distress=0.7, risk=0.7),
    "balanced": Thresholds(),
    "sensitive": Thresholds(distress=0.3, risk=0.3),
}

# The false alerts per 10,000 ordinary messages that each preset is calibrated to stay under.
FALSE_ALERT_RATES = {"quiet": 3, "balanced": 10, "sensitive": 30}
