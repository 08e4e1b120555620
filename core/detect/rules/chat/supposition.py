"""What follows "if" is supposed, not stated."""

from ..scene import Scene
from ..terms import Match

_REACH_IN_WORDS = 7


def weigh(cue: Match, scene: Scene) -> float:
    word = scene.has("if") and scene.last_before(["if"], cue, scene.clause(cue)[0])
    # Chat drops the comma that would end the supposing, so it fades with distance.
    return -1 if word and scene.words_between(word.end, cue.start) <= _REACH_IN_WORDS else 0
