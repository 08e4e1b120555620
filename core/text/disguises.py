"""Read words that were stretched, spaced out, masked or romanised, with the help of `spellings.txt`."""

import re

from ...lexicons import FOLDER

_LINES = (FOLDER / "words" / "spellings.txt").read_text(encoding="utf-8-sig").casefold().splitlines()
_LISTED = [word for line in _LINES for word in line.partition("#")[0].split()]
_KNOWN = [word for word in _LISTED if word.isascii()]
TELLING_EMOJI = "".join(word for word in _LISTED if not word.isascii() and "=" not in word)
_PINYIN = dict(word.split("=", 1) for word in _LISTED if "=" in word)

_REPEAT = re.compile(r"([a-z])\1+")
_STRETCH = re.compile(r"([a-z])\1\1+")
_BY_OUTLINE = {_REPEAT.sub(r"\1", word): word for word in _KNOWN}
_ANY_KNOWN = re.compile("|".join(map(re.escape, sorted(_KNOWN, key=len, reverse=True))))
_STANDS_FOR = {"0": "o", "1": "il", "3": "e", "4": "a", "5": "s", "7": "t", "@": "a", "$": "s", "!": "il"}
_BY_LENGTH = {size: [word for word in _KNOWN if len(word) == size] for size in set(map(len, _KNOWN))}


def unstretch(match: re.Match[str]) -> str:
    """ "diiiie" is "die", but "killlll" keeps the double letter of "kill"."""
    return _BY_OUTLINE.get(_REPEAT.sub(r"\1", match[0])) or _STRETCH.sub(r"\1", match[0])


def unspace(match: re.Match[str]) -> str:
    """Letters typed one by one become words again."""
    letters = match[0][::2]
    words = _ANY_KNOWN.findall(letters)
    return " ".join(words) if "".join(words) == letters else letters


def unromanise(match: re.Match[str]) -> str:
    """Pinyin among Chinese characters: "想si" is "想死"."""
    return _PINYIN.get(match[0], match[0])


def unmask(match: re.Match[str]) -> str:
    """ "k1ll" and "k*ll" are "kill". What masks no known word, such as "mp3", stays."""
    masked = match[0]
    if masked.isalpha():
        return masked
    for word in _BY_LENGTH.get(len(masked), ()):
        for typed, meant in zip(masked, word, strict=True):
            if typed != meant and typed != "*" and meant not in _STANDS_FOR.get(typed, ""):
                break
        else:
            return word
    return masked
