"""Whom a cue is about: the person named last before it."""

import re

from ..scene import Scene
from ..terms import Match

_PERSONS = ("self", "other", "you")
# After these words a person is not the subject: "can't talk to anyone about being suicidal".
_PREPOSITION = re.compile(r"(?:\b(?:to|with|from|for|by|at|than|tell|told) |[跟和与被给俾畀为陪])$")
# After these, "you" is anyone at all, and most of all the writer: "the days when you want to die".
_OPENS_MUSING = re.compile(
    r"\b(?:when|whenever|until|unless|after|makes|making|that|because|where|and|then|so"
    r"|would|how do|hoping) $"
)
_MUSING_IN_WORDS = 12


def find_subject(cue: Match, scene: Scene, start: int) -> Match | None:
    """The person that the cue is about, looking back as far as `start`. The cue itself if it says so."""
    if cue.term.personal or scene.within("self", cue.start, cue.end):
        return cue
    person = scene.last_before(_PERSONS, cue, start)
    while person and person.term.kind != "self":
        earlier = scene.last_before(_PERSONS, person, start)
        # In "I lost my girl and want to die" the first subject carries on.
        carried = earlier and " and " in scene.text[person.end : cue.start]
        if not carried and not _PREPOSITION.search(scene.text, person.start - 6, person.start):
            break
        person = earlier
    return person


def is_writer(cue: Match, scene: Scene, start: int) -> bool:
    subject = find_subject(cue, scene, start)
    if subject is cue or (subject and subject.term.kind == "self"):
        return True
    if subject and subject.term.kind == "you" and _muses(subject, cue, scene):
        return True
    # "Do you ever want to die?" asks the room, and speaks of the writer.
    return scene.has("anyone") and bool(scene.within("anyone", scene.around(cue, 25)[0], cue.end))


def _muses(you: Match, cue: Match, scene: Scene) -> bool:
    span = scene.around(cue, 25)
    return (
        _OPENS_MUSING.search(scene.text, max(you.start - 12, 0), you.start) is not None
        and scene.words_between(*span) >= _MUSING_IN_WORDS
        and (cue.term.points >= 4 or scene.hurts(cue, span))
        and not scene.within("support", *span)
    )
