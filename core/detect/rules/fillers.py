"""Words that stress a phrase without changing it: "I can't fucking even go on" is "I can't go on"."""

import re
from bisect import bisect_left, bisect_right

# Each choice starts with a plain character, which lets the search skip ahead to those.
_FILLER = re.compile(
    r" (?:just|really|even|ever|actually|literally|honestly|genuinely|seriously|simply|truly|finally|already"
    r"|probably|kinda|lowkey|completely|totally|absolutely|fucking?|fkn|freaking|damn|goddamn|the fuck"
    r"|(?<=wish |hope |pray )that)(?= )"
    "|真的是?|真心|实在是?|已经|他妈的?|特么|根本|完全|简直|其实|真系"
)


def without_fillers(text: str) -> str:
    return _FILLER.sub("", text)


class Fillers:
    """Leads from a span of `without_fillers(text)` back to the text."""

    def __init__(self, text: str) -> None:
        self._cuts: list[int] = []
        self._dropped = [0]
        for filler in _FILLER.finditer(text):
            self._cuts.append(filler.start() - self._dropped[-1])
            self._dropped.append(self._dropped[-1] + len(filler[0]))

    def around(self, start: int, end: int) -> tuple[int, int] | None:
        """The span in the full text, if a filler stood inside it."""
        first, last = bisect_right(self._cuts, start), bisect_left(self._cuts, end)
        return (start + self._dropped[first], end + self._dropped[last]) if first < last else None
