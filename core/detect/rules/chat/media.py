"""News, fiction, songs and study speak of suicide without disclosing anything."""

from ..scene import Scene
from ..terms import Match
from .subject import is_writer


def weigh(cue: Match, scene: Scene) -> float:
    if not scene.has("media") or not scene.beside("media", cue, sentence := scene.sentence(cue)):
        return 0
    if is_writer(cue, scene, sentence[0]):
        return -1 if scene.is_long else -2.5
    return -4
