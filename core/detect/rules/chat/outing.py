"""Charcoal, ropes and cliff edges also belong to barbecues and hikes."""

from ..scene import Scene
from ..terms import Match


def weigh(cue: Match, scene: Scene) -> float:
    if cue.term.kind not in ("means", "in_progress"):
        return 0
    return -3.5 if scene.beside("pastime", cue, scene.setting(cue, 12)) else 0
