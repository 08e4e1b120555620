"""Read the word lists. `docs/rules.md` describes their syntax."""

import hashlib
import re
from collections.abc import Iterator
from pathlib import Path

from ...errors import ConfigError
from ...text.characters import fold
from .terms import CONTEXT_KINDS, CUE_KINDS, GROUPS, Term

_FILES = (*GROUPS, "idioms", "tone")
_SYNTAX = re.compile(r"([()\[\]|]|<[^<>]*>)")
_CLOSERS = {"(": ")", "[": "]"}
_HEADING = re.compile(
    r"==\s*(?P<kind>\w+)(?:\s+(?P<points>\d+(?:\.\d+)?))?(?P<flags>(?:\s+(?:personal|literal))*)"
)
# A Chinese keyboard types these in place of the signs of the syntax.
_FULL_WIDTH = str.maketrans("（）［］【】｜＜＞～；＝＃＄＾", "()[][]|<>~;=#$^")
_MOST_SPELLINGS = 5_000


def digest_lexicon(folder: Path) -> str:
    """A fingerprint of the word lists, which comments and line endings do not change."""
    lines = (line for path in sorted(folder.rglob("*.txt")) for _, line in _lines(path))
    return hashlib.sha256("\n".join(lines).encode()).hexdigest()[:16]


def load_terms(folder: Path) -> list[Term]:
    """Every term of every language under the folder."""
    reader = _Reader()
    for path in sorted(folder.glob("*/*.txt"), key=lambda path: (path.stem != "shorthands", path)):
        reader.read(path)
    return reader.terms


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise ConfigError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from None
    for number, line in enumerate(text.translate(_FULL_WIDTH).splitlines(), 1):
        if line := line.partition("#")[0].strip():
            yield number, line


class _Reader:
    def __init__(self) -> None:
        self.terms: list[Term] = []
        self._shorthands: dict[str, list[str]] = {}
        self._parts: dict[str, tuple[str, ...]] = {}
        self._heading: tuple[str, float, bool, bool] | None = None

    def read(self, path: Path) -> None:
        if path.stem not in (*_FILES, "shorthands"):
            raise ConfigError(f"{path} is not a word list. Name it one of: {', '.join(_FILES)}.")
        self._heading = None
        for number, line in _lines(path):
            try:
                self._read_line(path.stem, line)
            except ValueError as error:
                raise ConfigError(f"{path}, line {number}: {error}") from None

    def _read_line(self, group: str, line: str) -> None:
        if group == "shorthands":
            name, equals, spellings = line.partition("=")
            if not equals:
                raise ValueError("write a shorthand as <name> = one|another")
            self._shorthands[fold(name.strip())] = self._expand(f"({spellings.strip()})")
        elif line.startswith("=="):
            self._heading = _read_heading(line)
        elif self._heading is None:
            raise ValueError("put a heading, such as == wish 7, above the first term")
        else:
            kind, points, *flags = self._heading
            for entry in filter(None, map(str.strip, line.split(";"))):
                self.terms.append(Term(group, kind, points, tuple(map(self._part, entry.split("~"))), *flags))

    def _part(self, source: str) -> tuple[str, ...]:
        if source not in self._parts:
            spellings = self._expand(source.strip())
            if " " in source:
                spellings = [" ".join(spelling.split()) for spelling in spellings]
            if not all(spelling.strip("^$") for spelling in spellings):
                raise ValueError("a term, and each side of a ~, needs a word that is not optional")
            self._parts[source] = tuple(spellings)
        return self._parts[source]

    def _expand(self, source: str) -> list[str]:
        # For each open bracket: its closer, the spellings before it, and the choices read so far.
        open_brackets: list[tuple[str, list[str], list[str]]] = []
        spellings = [""]
        for token in filter(None, _SYNTAX.split(source)):
            if token in _CLOSERS:
                open_brackets.append((_CLOSERS[token], spellings, [""] if token == "[" else []))
                spellings = [""]
            elif token == "|" and open_brackets:
                open_brackets[-1][2].extend(spellings)
                spellings = [""]
            elif open_brackets and token == open_brackets[-1][0]:
                _, heads, choices = open_brackets.pop()
                spellings = _join(heads, choices + spellings)
            elif token in ")]|":
                raise ValueError(f"this {token} has no opening bracket to match")
            elif token[0] != "<":
                spellings = _join(spellings, [fold(token)])
            elif fold(token) in self._shorthands:
                spellings = _join(spellings, self._shorthands[fold(token)])
            else:
                raise ValueError(f"define {token} in shorthands.txt before it is used")
        if open_brackets:
            raise ValueError(f"a {open_brackets[-1][0]} is missing (~ and ; cannot stand inside brackets)")
        return spellings


def _join(heads: list[str], tails: list[str]) -> list[str]:
    if len(heads) * len(tails) > _MOST_SPELLINGS:
        raise ValueError(f"this term has over {_MOST_SPELLINGS:,} spellings; split it with a ~")
    return [head + tail for head in heads for tail in tails]


def _read_heading(line: str) -> tuple[str, float, bool, bool]:
    heading = _HEADING.fullmatch(line)
    if not heading or heading["kind"] not in (*CUE_KINDS, *CONTEXT_KINDS):
        raise ValueError(f"a heading is == and one of: {', '.join((*CUE_KINDS, *CONTEXT_KINDS))}")
    if heading["kind"] in CUE_KINDS and not heading["points"]:
        raise ValueError(f"give this heading its points, as in == {heading['kind']} 5")
    flags = heading["flags"]
    return heading["kind"], float(heading["points"] or 0), "personal" in flags, "literal" in flags
