"""Titles, and words given as someone else's, are not the writer's own."""

import re

from ..scene import Scene
from ..terms import Match

_TITLE = re.compile(r"《[^《》]*$|【[^【】]*$")


def weigh(cue: Match, scene: Scene) -> float:
    start, end = scene.around(cue, 16)
    if _TITLE.search(scene.text, start, cue.start):
        return -5
    quoted = scene.text.count('"', start, cue.start) % 2 and '"' in scene.text[cue.end : end]
    reported = scene.has("speech") and scene.last_before(["speech"], cue, scene.clause(cue)[0])
    # Writers also quote their own thoughts.
    opening = scene.text.rfind('"', start, cue.start)
    if quoted and not reported and _is_framed_by_writer(cue, scene, opening):
        return -0.5
    return (-2 if quoted else 0) + (-2 if reported else 0)


def _is_framed_by_writer(cue: Match, scene: Scene, opening: int) -> bool:
    return bool(
        scene.within("self", scene.sentence(cue)[0], opening)
        or scene.within("anyone", scene.around(cue, 25)[0], opening)
    )
