"""A negation reaches a cue just after it, in its own clause, unless "I" comes between. Two affirm."""

import re

from ..scene import Scene
from ..terms import Match

_NEW_STEP = re.compile("[就又才也还]| and ")
_BUT = re.compile("[,.]? ?(?:but |但|可是)")
_TAKEN_BACK = re.compile(r"\b(?:(?:that|it|which) (?:was|is) a lie|thats a lie|i lied)\b|是骗|是假的|我撒谎")
# Where not wanting it is a regret, an effort or the exception, the negation denies nothing.
_CONCEDES = re.compile(
    r"\b(?:why (?:did|do|have|should) i|will i ever|i regret|reasons? (?:why |that )?i"
    r"|(?:not|never|cant|hasnt|havent|isnt) (?:\w+ ){1,3}day\b.{0,30}\b(?:that|where|when) i) "
)
_FRAME = 80


def weigh(cue: Match, scene: Scene) -> float:
    if not scene.has("not"):
        return 0
    reaching = [
        word for word in scene.within("not", scene.clause(cue)[0], cue.start) if _reaches(word, cue, scene)
    ]
    if len(reaching) % 2 == 0:
        return 0
    if _CONCEDES.search(scene.text, max(scene.clause(cue)[0], cue.start - _FRAME), cue.start):
        return -1
    if _TAKEN_BACK.search(scene.text, cue.end, cue.end + 40):
        return -0.5
    # A denial keeps some points, which distress around it can bring back; one with a "but" keeps most.
    return -2 if _BUT.match(scene.text, cue.end) else -4.5


def _reaches(word: Match, cue: Match, scene: Scene) -> bool:
    if word.end > cue.start or scene.within("self", word.end, cue.start + 1):
        return False
    if _NEW_STEP.search(scene.text, word.end, cue.start):
        return False
    return scene.words_between(word.end, cue.start) <= (1 if scene.is_chinese(cue) else 2)
