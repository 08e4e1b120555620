"""The plain word lists behind the category SVM and Huang et al.'s features."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from itertools import accumulate
from pathlib import Path

from ...lexicons import FOLDER
from ..errors import ConfigError, InputError
from ..text.characters import fold

HUANG_LISTS = ("positive", "negative", "neutral", "psychological", "family", "stopwords")


class WordLists:
    """Named lists of words. A trailing `*` matches any ending."""

    def __init__(self, lists: Mapping[str, Iterable[str]]) -> None:
        self.lists = {name: sorted({fold(word) for word in words}) for name, words in lists.items()}
        self.names = tuple(self.lists)
        self.digest = hashlib.sha256(repr(self.lists).encode()).hexdigest()[:16]
        self._words: dict[str, list[int]] = defaultdict(list)
        self._stems: dict[str, list[int]] = defaultdict(list)
        for number, words in enumerate(self.lists.values()):
            for word in words:
                (self._stems if word.endswith("*") else self._words)[word.removesuffix("*")].append(number)
        self.holding = lru_cache(maxsize=20_000)(self._holding)

    def _holding(self, word: str) -> tuple[int, ...]:
        """The numbers of the lists that hold a word."""
        numbers = set(self._words.get(word, ()))
        for stem in self._stems.keys() & accumulate(word[:30]):
            numbers.update(self._stems[stem])
        return tuple(numbers)


@cache
def shipped_categories() -> WordLists:
    """Our own 71 psycholinguistic categories. A line is `name: word word word*`."""
    lists: dict[str, list[str]] = defaultdict(list)
    for path in sorted((FOLDER / "categories").glob("*.txt")):
        for line in _lines(path):
            name, colon, words = line.replace("：", ":", 1).partition(":")
            if not colon:
                raise ConfigError(f"{path}: a line must read `category: word word`, not {line[:30]!r}")
            lists[name.strip()] += words.split()
    return WordLists(lists)


@cache
def huang_lists() -> WordLists:
    paths = {name: FOLDER / "huang" / f"{name}.txt" for name in HUANG_LISTS}
    return WordLists({name: _lines(path) if path.exists() else [] for name, path in paths.items()})


def parse_liwc(text: str) -> WordLists:
    """Read a dictionary in LIWC's `.dic` format."""
    lines = [(number, line.strip()) for number, line in enumerate(text.splitlines(), 1) if line.strip()]
    marks = [at for at, (_, line) in enumerate(lines) if line == "%"]
    if len(marks) < 2 or marks[0] != 0:
        raise InputError("not a LIWC dictionary: it must open with `id name` lines between two % lines")
    names: dict[str, str] = {}
    for number, line in lines[1 : marks[1]]:
        key, *name = line.split()
        if not key.isdecimal() or not name:
            raise InputError(f"line {number} of the dictionary must be a number and a category's name")
        names[key.lstrip("0")] = f"{key} {name[0]}"
    lists: dict[str, list[str]] = {name: [] for name in names.values()}
    for number, line in lines[marks[1] + 1 :]:
        word, *rest = line.split("\t") if "\t" in line else line.split()
        # LIWC 2007 has a few conditional codes, such as <of>131/125; a word keeps only its plain ones.
        for key in filter(str.isdecimal, " ".join(rest).split()):
            if key.lstrip("0") not in names:
                raise InputError(
                    f"line {number} of the dictionary uses category {key}, which its header lacks"
                )
            lists[names[key.lstrip("0")]].append(word.strip())
    if not any(lists.values()):
        raise InputError("the dictionary has no words; after the second % line, write `word<tab>id<tab>id`")
    return WordLists(lists)


def _lines(path: Path) -> list[str]:
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise ConfigError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from None
    return [entry for line in text.splitlines() if (entry := line.partition("#")[0].strip())]
