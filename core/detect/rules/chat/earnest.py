"""A cue that is meant ("I am not joking") or that keeps coming back ("every night") counts for more."""

from ..scene import Scene
from ..terms import Match


def weigh(cue: Match, scene: Scene) -> float:
    meant = scene.has("earnest") and scene.beside("earnest", cue, scene.setting(cue, 16))
    lasting = any(
        scene.has(kind) and scene.within(kind, *scene.sentence(cue)) for kind in ("lasting", "still")
    )
    return (1.5 if meant else 0) + (0.5 if lasting else 0)
