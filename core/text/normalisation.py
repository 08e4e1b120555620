"""One spelling for the many ways of typing a message, and the way back to the original."""

import html
import re
from collections.abc import Callable
from typing import NamedTuple

from .characters import FOLDS, HAN, fold
from .disguises import TELLING_EMOJI, unmask, unromanise, unspace, unstretch


class _Rewrite(NamedTuple):
    # A quick search that most messages fail, which spares them the pattern.
    sign: Callable[[str], object]
    pattern: re.Pattern[str]
    replacement: str | Callable[[re.Match[str]], str]


def _rewrite(sign: str, pattern: str, replacement: str | Callable[[re.Match[str]], str]) -> _Rewrite:
    return _Rewrite(re.compile(sign).search, re.compile(pattern), replacement)


_EMOJI = f"(?:(?![{TELLING_EMOJI}])[\u2600-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff])"
_TAG = r"</?(?:[bius]|em|strong|del|code|pre|br|p|span|a|tg spoiler|blockquote)(?: [a-z]+=[^<>]{0,300})?/?>"
_DISCORD = r"<(?:[@#][!&]?|a?:[a-z0-9 ]{1,32}:|t:)[0-9]{1,22}(?::[a-z])?>"

# Every repeat is bounded, possessive or entered only at its start, so the time is linear in the text.
_ANY_SCRIPT = (
    # Scraped posts often keep their HTML escapes, at times escaped twice.
    _rewrite(
        "&",
        r"&(?:amp;){0,2}(#[0-9]{2,6}|#x[0-9a-f]{2,5}|amp|apos|gt|lt|nbsp|quot|[lr][sd]quo|hellip);",
        lambda match: fold(html.unescape(f"&{match[1]};")),
    ),
    _rewrite("://", r"\[(?=[^\[\]]{0,500}\]\(<?[a-z]{2,5}://)|\]\(<?[a-z]{2,5}://[^\s()]{0,2000}\)", ""),
    _rewrite("://", r"https?://[!-~]*", " "),
    _rewrite("<", f"{_TAG}|{_DISCORD}", ""),
    _rewrite(
        "[013457@$!*](?:[a-z]|(?<=[a-z][03*]))",
        r"(?<![a-z0-9@$])(?:[a-z]|[5$0](?=[a-z]{2}))[a-z013457@$!*]{1,12}(?<![!*])(?![a-z0-9])",
        unmask,
    ),
    _rewrite(r"\*", r"\*+", ""),
    _rewrite(r"[ ./][a-z][ ./][a-z]\b", r"(?<![a-z0-9])[a-z]([ ./])[a-z](?:\1[a-z](?![a-z0-9]))+", unspace),
    _rewrite(r"([a-z])\1\1", r"(?<![a-z])(?=[a-z]*?([a-z])\1\1)[a-z]+", unstretch),
)
_EMOJI_BETWEEN_WORDS = _rewrite(
    "[\u2600-\u2bff\U0001f000-\U0001faff]", rf"(?<=[\w ])(?>{_EMOJI}+)(?= ?\w)", " "
)
_SPACES = (_rewrite("  ", "  +", " "),)
_CHINESE = (
    # A mark inside a word dodges filters. A space may end a clause, so it goes only before a lone character.
    _rewrite(r"[./\\·•+=^]", rf"(?<=[{HAN}])[./\\·•+=^](?=[{HAN}])", ""),
    _rewrite(" ", rf" (?:(?<=[{HAN}] )(?=[{HAN}](?![{HAN}])|[a-z0-9])|(?<=[a-z0-9] )(?=[{HAN}]))", ""),
    _rewrite(
        "[a-z]", rf"(?<=[{HAN}])[a-z]{{1,5}}(?![a-z0-9])|(?<![a-z0-9])[a-z]{{1,5}}(?=[{HAN}])", unromanise
    ),
)
_FOR_ASCII = (*_ANY_SCRIPT, *_SPACES)
_FOR_THE_REST = (*_ANY_SCRIPT, _EMOJI_BETWEEN_WORDS, *_SPACES, *_CHINESE)
# Each of those signs holds one of these characters, and much Chinese holds none.
_ANY_SIGN = re.compile("[ -~·•\u2600-\u2bff\U0001f000-\U0001faff](?<![,!?0-9])").search


def normalise(text: str) -> str:
    """Lower case and Simplified, without markup, links, apostrophes or disguises. Line breaks stay."""
    text = fold(text)
    if not _ANY_SIGN(text):
        return text
    for sign, pattern, replacement in _FOR_ASCII if text.isascii() else _FOR_THE_REST:
        if sign(text):
            text = pattern.sub(replacement, text)
    return text


class Spans:
    """Where each character of `normalise(text)` came from. Slower, so built only for texts with cues."""

    def __init__(self, text: str) -> None:
        self._starts = [at for at, character in enumerate(text) for _ in FOLDS[ord(character)]]
        self._ends = [at + 1 for at in self._starts]
        text = fold(text)
        for rewrite in _FOR_ASCII if text.isascii() else _FOR_THE_REST:
            if rewrite.sign(text):
                text = self._follow(rewrite, text)

    def original(self, start: int, end: int) -> tuple[int, int]:
        """The span of the original text behind a span, not empty, of the normalised one."""
        return self._starts[start], self._ends[end - 1]

    def _follow(self, rewrite: _Rewrite, text: str) -> str:
        starts: list[int] = []
        ends: list[int] = []
        copied = 0

        def replace(match: re.Match[str]) -> str:
            nonlocal copied
            new = rewrite.replacement if isinstance(rewrite.replacement, str) else rewrite.replacement(match)
            start, end = match.span()
            if len(new) != end - start:
                starts.extend(self._starts[copied:start] + [self._starts[start]] * len(new))
                ends.extend(self._ends[copied:start] + [self._ends[end - 1]] * len(new))
                copied = end
            return new

        text = rewrite.pattern.sub(replace, text)
        self._starts, self._ends = starts + self._starts[copied:], ends + self._ends[copied:]
        return text
