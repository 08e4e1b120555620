"""A bare "bye" is nothing, and so is being on a bridge. Together they may be an act in progress."""

import re

from ..scene import Scene
from ..terms import Match

# Too common to be cues: listed in the word lists, they would open the gate for every sign-off.
_LEAVE_TAKING = re.compile(r"\b(?:good ?bye|bye|farewell)\b|再见(?!面|到)|拜拜|永别")


def weigh(cue: Match, scene: Scene) -> float:
    if cue.term.kind != "in_progress" or cue.term.points < 3:
        return 0
    # With more between them, the writer is saying what they are doing there.
    leaving = _LEAVE_TAKING.search(scene.text, cue.end, scene.around(cue, 6)[1])
    if leaving is None or scene.words_between(cue.end, leaving.start()) > 1:
        return 0
    return 0 if scene.beside("reunion", cue, scene.setting(cue, 12)) else 2
