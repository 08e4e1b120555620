"""The rules for chat. Each looks around one cue and gives it points, or takes some away."""

from collections.abc import Callable

from ..scene import Scene
from ..terms import Match
from . import (
    dropped_pronoun,
    earnest,
    games,
    hyperbole,
    impersonal,
    longing,
    media,
    negation,
    other_person,
    outing,
    parting,
    past,
    quotation,
    reunion,
    small_talk,
    supporting,
    supposition,
    timing,
    writer,
)

RULES: dict[str, Callable[[Match, Scene], float]] = {
    rule.__name__.rpartition(".")[2]: rule.weigh
    for rule in (
        writer,
        dropped_pronoun,
        other_person,
        impersonal,
        negation,
        supposition,
        past,
        earnest,
        longing,
        timing,
        parting,
        hyperbole,
        small_talk,
        games,
        outing,
        reunion,
        media,
        quotation,
        supporting,
    )
}
