"""What the word lists hold, and what finding a term in a text gives."""

from dataclasses import dataclass
from typing import NamedTuple

from ...assessment import Reason

# The ten groups of Chau et al. Each is one file in a language's folder.
GROUPS = (
    "self_reference",
    "positive_emotion",
    "negative_emotion",
    "risk_factors",
    "suicide",
    "time",
    "negation",
    "leisure",
    "references",
    "gratitude",
)

# Kinds of cue carry points, towards risk or towards distress, and give a card its reason.
RISK_KINDS = {
    "wish": Reason.WISH_TO_DIE,
    "weary": Reason.WISH_TO_DIE,
    "thoughts": Reason.SUICIDAL_THOUGHTS,
    "mention": Reason.SUICIDAL_THOUGHTS,
    "death": Reason.WISH_TO_DIE,
    "self_harm": Reason.SELF_HARM,
    "attempt": Reason.ATTEMPT,
    "method": Reason.SUICIDAL_THOUGHTS,
    "plan": Reason.PLAN,
    "means": Reason.MEANS,
    "goodbye": Reason.GOODBYE,
    "in_progress": Reason.IN_PROGRESS,
}
DISTRESS_KINDS = {
    "hopeless": Reason.HOPELESSNESS,
    "burden": Reason.BURDEN,
    "pain": Reason.DISTRESS,
    "lonely": Reason.DISTRESS,
    "illness": Reason.DISTRESS,
    "hardship": Reason.DISTRESS,
}
CUE_KINDS = RISK_KINDS | DISTRESS_KINDS

# The other kinds only change how a cue near them is read.
CONTEXT_KINDS = (
    *("self", "other", "you", "anyone", "speech", "media", "support"),
    *("not", "not_negating", "if"),
    *("imminent", "lasting", "still", "past", "recovery"),
    *("glad", "thanks", "pastime", "game", "laughter", "trifle", "earnest", "longing", "resolve", "reunion"),
    *("idiom", "lookalike"),
)


@dataclass(frozen=True, slots=True)
class Term:
    """One line of a word list."""

    group: str
    kind: str
    points: float
    # The spellings of each part, with any ^ and $. Between two parts, a few words may stand.
    parts: tuple[tuple[str, ...], ...]
    # The words themselves say whom they are about, as in "nobody would miss me".
    personal: bool = False
    # Nobody says it to exaggerate, as they do "I want to die".
    literal: bool = False


class Match(NamedTuple):
    """A term at a span of the normalised text."""

    start: int
    end: int
    term: Term
