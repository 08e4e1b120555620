"""What is said of someone else, or to them, is not the writer's own state."""

from ..scene import Scene
from ..terms import Match
from .subject import find_subject, is_writer


def weigh(cue: Match, scene: Scene) -> float:
    start, end = scene.sentence(cue)
    subject = find_subject(cue, scene, start)
    if not subject or is_writer(cue, scene, start):
        return 0
    if subject.start >= scene.clause(cue)[0]:
        return -5 if scene.words_between(subject.end, cue.start) <= 3 else -2.5
    # In "my parents fight all day, want to die" the person of the earlier clause is only the cause.
    return -0.5 if subject.term.kind == "you" or scene.within("self", start, end) else -1
