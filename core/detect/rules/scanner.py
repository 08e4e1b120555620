"""Find every term in a normalised text, with one automaton."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from operator import itemgetter

from ahocorasick_rs import AhoCorasick, Implementation

from ...text.characters import HAN
from .fillers import Fillers, without_fillers
from .sieve import Sieve
from .terms import CUE_KINDS, Match, Term

_Span = tuple[int, int]
_Hit = tuple[int, int, int]
# The part that a spelling belongs to, and whether it must open, and close, a clause there.
_Use = tuple[int, bool, bool]

_LETTERS = frozenset("abcdefghijklmnopqrstuvwxyz")
# What a ~ may skip: three English words or six Chinese characters, with no negation and no new person.
_GAP = re.compile(
    r" ?(?:(?!(?:not|never|no|dont|doesnt|didnt|wont|cant|isnt|you|he|she|people) )[a-z0-9]+ ){0,3}"
    rf"|(?:(?![不没别唔冇你他她佢])[{HAN}a-z0-9]){{1,6}}"
)
_LONGEST_GAP = 32
# Between Chinese characters, a space does the work of a comma.
_CLAUSE_START = re.compile(rf"(?<![\w ])|(?<=\W )|(?<=^ )|(?<= )(?=[{HAN}])")
# Chat drops its commas too, so a word that starts something new also ends a clause.
_CLAUSE_END = re.compile(
    rf"[啊呀吧了啦呢哦喔嘛咯哎唉吖喇囉啰呐耶欸]{{0,3}}(?: ?(?![\w ])| (?=[{HAN}])|[但可我]|真的|怎么办)"
    r"| (?:and|but|or|because|bc|cause|cuz|so|if|when|since|though|tho|i|im|ive|its|already|now|soon|too"
    r"|at this point|right now|for good|forever|even|everyday|completely|anyway|all the|anymore|again"
    r"|either|please|instead|anyways|eventually|someday|at all|haha"
    r"|honestly|sometimes|every|today|tonight|rn|fr|ngl|tbh|lol|lmao|is|was)\b"
)
_SPELLING = itemgetter(0)


def stands_alone(text: str, start: int, end: int) -> bool:
    """Whether the span neither starts nor ends in the middle of a word in Latin letters."""
    return not (
        (start and text[start] in _LETTERS and text[start - 1] in _LETTERS)
        or (text[end - 1] in _LETTERS and text[end : end + 1] in _LETTERS)
    )


class Scanner:
    """Terms share parts, and parts share spellings; the automaton holds each spelling once."""

    def __init__(self, terms: Sequence[Term], is_telling: Callable[[Term], bool]) -> None:
        parts: dict[tuple[str, ...], int] = {}
        # A term is looked at only when its least common part is found.
        self._terms: dict[int, list[tuple[Term, list[int]]]] = defaultdict(list)
        self._telling_terms: dict[int, list[tuple[Term, list[int]]]] = defaultdict(list)
        # The terms that a filler may interrupt.
        self._phrases: dict[int, list[tuple[Term, list[int]]]] = defaultdict(list)
        for term in terms:
            numbers = [parts.setdefault(part, len(parts)) for part in term.parts]
            key = parts[max(term.parts, key=_rarity)] if len(numbers) > 1 else numbers[0]
            self._terms[key].append((term, numbers))
            if term.kind in CUE_KINDS or term.kind == "idiom":
                self._phrases[key].append((term, numbers))
            if is_telling(term):
                self._telling_terms[key].append((term, numbers))
        spellings: dict[str, tuple[_Use, ...]] = {}
        # Most spellings have the same uses as many others, and sharing those saves 15 MB.
        shared: dict[tuple[_Use, ...], tuple[_Use, ...]] = {}
        for part, number in parts.items():
            anywhere = (number, False, False)
            for marked in part:
                spelling = marked.strip("^$")
                use = anywhere if spelling == marked else (number, marked[0] == "^", marked[-1] == "$")
                uses = (*spellings.get(spelling, ()), use)
                spellings[spelling] = shared.setdefault(uses, uses)
        self._uses = list(spellings.values())
        self._sieve = Sieve(
            (numbers for keyed in self._telling_terms.values() for _, numbers in keyed),
            (tuple(use[0] for use in uses) for uses in self._uses),
        )
        self._automaton = AhoCorasick(spellings, implementation=Implementation.ContiguousNFA)

    def find(self, text: str) -> list[Match]:
        """Every match, overlapping ones too, in order of position and then longest first."""
        matches = list(self._matches(text, self._hits(text), self._terms))
        if (plain := without_fillers(text)) != text:
            fillers = Fillers(text)
            for start, end, term in self._matches(plain, self._hits(plain), self._phrases):
                if span := fillers.around(start, end):
                    matches.append(Match(*span, term))
        return sorted(matches, key=lambda match: (match.start, -match.end))

    def finds_telling(self, text: str) -> bool:
        """Whether any telling term is there. Most chat leaves at the first test."""
        return self._tells(text) or ((plain := without_fillers(text)) != text and self._tells(plain))

    def _hits(self, text: str) -> list[_Hit]:
        return self._automaton.find_matches_as_indexes(text, overlapping=True)

    def _tells(self, text: str) -> bool:
        hits = self._hits(text)
        # Most texts hold one part of a term and lack the others, or hold it inside a word.
        return (
            self._sieve.passes(map(_SPELLING, hits))
            and self._sieve.passes(at for at, start, end in hits if stands_alone(text, start, end))
            and any(self._matches(text, hits, self._telling_terms))
        )

    def _matches(
        self, text: str, hits: list[_Hit], terms: dict[int, list[tuple[Term, list[int]]]]
    ) -> Iterator[Match]:
        found: dict[int, list[_Span]] = defaultdict(list)
        for spelling, start, end in hits:
            if stands_alone(text, start, end):
                for part, opens, closes in self._uses[spelling]:
                    if (not opens or _CLAUSE_START.match(text, start)) and (
                        not closes or _CLAUSE_END.match(text, end)
                    ):
                        found[part].append((start, end))
        complete = set(found).issuperset
        for key in sorted(found.keys() & terms.keys()):
            for term, parts in terms[key]:
                if complete(parts):
                    for start, end in _chains(text, [found[part] for part in parts]):
                        yield Match(start, end, term)


def _rarity(part: tuple[str, ...]) -> int:
    return min(map(len, map(str.encode, part)))


def _chains(text: str, parts: list[list[_Span]]) -> list[_Span]:
    """The spans in which the parts follow each other, with only a gap between one and the next."""
    chains = parts[0]
    for following in map(sorted, parts[1:]):
        longer: dict[int, int] = {}
        for start, end in chains:
            near = following[bisect_left(following, (end,)) : bisect_left(following, (end + _LONGEST_GAP,))]
            for next_start, next_end in near:
                if _GAP.fullmatch(text, end, next_start):
                    longer[next_end] = start
        chains = [(start, end) for end, start in longer.items()]
    return chains
