"""News, fiction, songs and study speak of suicide without disclosing anything."""

from ..scene import Scene
from ..terms import Match
from .subject import find_subject


def weigh(cue: Match, scene: Scene) -> float:
    if not scene.has("media") or not scene.beside("media", cue, sentence := scene.sentence(cue)):
        return 0
    return -2.5 if find_subject(cue, scene, sentence[0]) == "self" else -4
