"""Whom a cue is about: the person named last before it."""

from ..scene import Scene
from ..terms import Match

_PERSONS = ("self", "other", "you")


def find_subject(cue: Match, scene: Scene, start: int) -> str | None:
    """The kind of person that the cue is about, looking back as far as `start`."""
    if cue.term.personal or scene.within("self", cue.start, cue.end):
        return "self"
    person = scene.last_before(_PERSONS, cue, start)
    return person.term.kind if person else None
