"""What is said of someone else, or to them, is not the writer's own state."""

from ..scene import Scene
from ..terms import Match
from .subject import find_subject


def weigh(cue: Match, scene: Scene) -> float:
    if find_subject(cue, scene, scene.clause(cue)[0]) in ("other", "you"):
        return -5
    # In "my parents fight all day, want to die" the person of the earlier clause is only the cause.
    return -1.5 if find_subject(cue, scene, scene.sentence(cue)[0]) in ("other", "you") else 0
