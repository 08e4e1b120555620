"""Spans in Discord's markdown, so that text stays text."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from urllib.parse import quote

from ...core.card import Span, Style

_INVISIBLE = "\u200b"
# A backslash makes any punctuation literal. A colon or a dot would begin a link, an invite or an emoji.
_MARKUP = re.compile(r"[\\*_~|`<>\[\]#]")
_FOREIGN_MARKUP = re.compile(rf"{_MARKUP.pattern}|[-:]|\.(?=\w)|(?<=\d)\.")
# Discord's servers find mentions without looking at backslashes.
_MENTION = re.compile(r"@(?=everyone|here|[&!]?\d{15})")
_ADDRESS = re.compile(r"(https?://[A-Za-z0-9._~:/?#@!$&+,;=%-]*[A-Za-z0-9/=_-])")
_FENCES = {Style.BOLD: "**", Style.SPOILER: "||"}


def markdown(body: Sequence[Span], limit: int | None = None) -> str:
    """Past `limit`, the longest spans are cut, so that every spoiler and quote still ends as it should."""
    spans = list(body)
    text = _joined(spans)
    while limit is not None and (excess := length(text) - limit) > 0:
        place = max(range(len(spans)), key=lambda at: len(spans[at].text))
        longest = spans[place].text
        if len(longest) <= 2:
            del spans[-max(1, excess // 8) :]
        else:
            # A character can take up to four units once it is escaped or quoted.
            keep = max(len(longest) - 2 - excess // 4, len(longest) // 2)
            spans[place] = replace(spans[place], text=f"{longest[: min(keep, len(longest) - 2)]}…")
        text = _joined(spans)
    return text


def length(text: str) -> int:
    """In UTF-16 units, the stricter way to count."""
    return len(text.encode("utf-16-le")) // 2


def _joined(spans: Sequence[Span]) -> str:
    parts: list[str] = []
    for style, run in groupby((span for span in spans if span.text), lambda span: span.style):
        text = "".join(map(_literal, run))
        if style is Style.QUOTE:
            text = "\n".join(f"> {line}" for line in text.splitlines())
        elif style in _FENCES and text.strip():
            # An escaped bar at the end would be read as half of the spoiler's fence.
            text = f"{_FENCES[style]}{text}{_INVISIBLE * text.endswith('|')}{_FENCES[style]}"
        parts.append(text)
    return _MENTION.sub(f"@{_INVISIBLE}", "".join(parts)).encode(errors="replace").decode()


def _literal(span: Span) -> str:
    if span.link and span.link.startswith(("https://", "http://")):
        # The angle brackets keep Discord from fetching a preview.
        target = f"<{quote(span.link, safe='%/:?#@!$&+,;=', errors='replace')}>"
        # Discord will not mask a link with what looks like another address.
        return target if span.text in span.link else f"[{_literal(replace(span, link=None))}]({target})"
    if span.foreign:
        return _FOREIGN_MARKUP.sub(r"\\\g<0>", span.text)
    pieces = enumerate(_ADDRESS.split(span.text))
    return "".join(f"<{piece}>" if at % 2 else _MARKUP.sub(r"\\\g<0>", piece) for at, piece in pieces)
