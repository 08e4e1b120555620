"""What is said of someone else, or to them, is not the writer's own state."""

from ..scene import Scene
from ..terms import Match
from .subject import find_subject, is_writer

_REACH_IN_WORDS = 6
_ANYONE = frozenset(
    ("you", "u", "your", "ur", "youre", "youve", "youd", "youll", "yourself", "people", "everyone", "anyone")
)


def _tells_of_own_pain(cue: Match, scene: Scene) -> bool:
    near = scene.around(cue, 60)
    return bool(scene.within("self", *near)) and scene.hurts(cue, near) and not scene.within("support", *near)


def weigh(cue: Match, scene: Scene) -> float:
    start, end = scene.sentence(cue)
    subject = find_subject(cue, scene, start)
    if not subject or is_writer(cue, scene, start):
        return 0
    # A goodbye names those whom it is for, and a parent signs it "mum".
    if cue.term.kind == "goodbye" and scene.is_chinese(cue):
        return -0.5
    if subject.start >= scene.clause(cue)[0]:
        # Amid the writer's own pain, "you" and "people" mostly mean "one".
        if scene.text[subject.start : subject.end] in _ANYONE and _tells_of_own_pain(cue, scene):
            return -1.5
        return -5 if scene.words_between(subject.end, cue.start) <= 3 else -2.5
    # In "my parents fight all day, want to die" the person of the earlier clause is only the cause.
    if scene.words_between(subject.end, cue.start) > _REACH_IN_WORDS:
        return 0
    return -0.5 if subject.term.kind == "you" or scene.within("self", start, end) else -1
