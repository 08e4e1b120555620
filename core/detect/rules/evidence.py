"""Put each cue through the chat rules, and add up what stands together."""

from collections.abc import Iterator
from typing import NamedTuple

from .chat import RULES
from .scene import Scene, is_risk
from .terms import Match

# A cue with fewer points than this is noise: it neither supports another nor shows on a card.
FAINT = 1.5
# Only the nearest cues support each other, so a long text cannot pile up an alert.
_NEIGHBOURS, _REACH_IN_WORDS = 8, 70


class Evidence(NamedTuple):
    """A cue, its points after the rules, and what each rule that fired gave or took."""

    cue: Match
    points: float
    rules: dict[str, float]


def weigh_cues(scene: Scene) -> list[Evidence]:
    """The cues in order of position. Of overlapping cues for risk, or for distress, the strongest stays."""
    kept: dict[bool, list[tuple[bool, float, Match]]] = {True: [], False: []}
    for cue in scene.cues:
        contender, rivals = (not _in_idiom(cue, scene), cue.term.points, cue), kept[is_risk(cue)]
        if not rivals or rivals[-1][2].end <= cue.start:
            rivals.append(contender)
        elif contender[:2] > rivals[-1][:2]:
            rivals[-1] = contender
    weighed = [
        _weigh(cue, scene) if stands else Evidence(cue, 0, {"idiom": -points})
        for stands, points, cue in kept[True] + kept[False]
    ]
    return sorted(weighed, key=lambda evidence: evidence.cue.start)


def _weigh(cue: Match, scene: Scene) -> Evidence:
    rules = {name: points for name, rule in RULES.items() if (points := rule(cue, scene))}
    return Evidence(cue, max(cue.term.points + sum(rules.values()), 0), rules)


def _in_idiom(cue: Match, scene: Scene) -> bool:
    """Whether an idiom takes up an end of the cue. One in the middle of a longer cue does not undo it."""
    return scene.splits_word(cue.start, cue.end) or any(
        idiom.end > cue.start and (idiom.start <= cue.start or idiom.end >= cue.end)
        for idiom in scene.within("idiom", cue.start - 60, cue.end)
    )


def in_company(scene: Scene, weighed: list[Evidence]) -> Iterator[tuple[Evidence, list[Evidence]]]:
    """Each cue that counts, with the differently worded cues near it, strongest first."""
    counting = [evidence for evidence in weighed if evidence.points >= FAINT]
    for at, evidence in enumerate(counting):
        cue = evidence.cue
        start, end = scene.around(cue, _REACH_IN_WORDS)
        company = {
            scene.text[other.cue.start : other.cue.end]: other
            for other in counting[max(at - _NEIGHBOURS, 0) : at + _NEIGHBOURS + 1]
            if start < other.cue.end <= cue.start or cue.end <= other.cue.start < end
        }
        company.pop(scene.text[cue.start : cue.end], None)
        yield evidence, sorted(company.values(), key=lambda other: -other.points)
