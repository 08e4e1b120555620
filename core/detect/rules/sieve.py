"""Tells in a few integer operations whether the spellings found in a text could make up a whole term."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, reduce
from operator import or_


class Sieve:
    """A spelling's mask has a field for each place in a term, and in each field a bit for each term."""

    def __init__(self, terms: Iterable[Sequence[int]], parts_of_spellings: Iterable[tuple[int, ...]]) -> None:
        """Terms are given as the numbers of their parts."""
        distinct = sorted(set(map(tuple, terms)))
        longer = [parts for parts in distinct if len(parts) > 1]
        self._places, self._width = max(map(len, distinct), default=1), len(longer) + 1
        masks: dict[int, int] = defaultdict(int)
        # The terms of one part share bit 0. A short term's last part fills the places that are left.
        for bit, parts in (*((0, parts) for parts in distinct if len(parts) == 1), *enumerate(longer, 1)):
            for place in range(self._places):
                masks[parts[min(place, len(parts) - 1)]] |= 1 << place * self._width + bit

        @cache
        def joined(parts: tuple[int, ...]) -> int:
            return reduce(or_, map(masks.__getitem__, parts))

        self._mask = list(map(joined, parts_of_spellings)).__getitem__

    def passes(self, spellings: Iterable[int]) -> bool:
        found = reduce(or_, filter(None, map(self._mask, spellings)), 0)
        for _ in range(1, self._places):
            found &= found >> self._width
        return found != 0
