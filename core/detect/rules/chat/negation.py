"""A negation reaches a cue just after it, in its own clause, unless a new subject comes between."""

from ..scene import Scene
from ..terms import Match


def weigh(cue: Match, scene: Scene) -> float:
    if not scene.has("not"):
        return 0
    reaching = [
        word for word in scene.within("not", scene.clause(cue)[0], cue.start) if _reaches(word, cue, scene)
    ]
    # Two negations affirm. And a denial keeps some points, which distress around it can bring back.
    return -4.5 if len(reaching) % 2 else 0


def _reaches(word: Match, cue: Match, scene: Scene) -> bool:
    if word.end > cue.start or scene.within("self", word.end, cue.start + 1):
        return False
    return scene.words_between(word.end, cue.start) <= (1 if scene.is_chinese(cue) else 2)
