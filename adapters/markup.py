"""The words in HTML."""

import re
import unicodedata
from typing import Any

import lxml.html

_BLOCKS = {"p", "div", "br", "li", "tr", "blockquote", "pre", "h1", "h2", "h3", "h4", "h5", "h6"}
_UNSEEN = {"script", "style", "video", "audio", "iframe", "noscript", "template"}
_SPACES = re.compile(r"[^\S\n]+")
# JSON can hold half of an emoji, which no encoding can write.
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")


def plain(value: object) -> str:
    """Any value as trimmed text that can be printed and stored."""
    if value is None:
        return ""
    text = str(value).strip().strip("\0")
    return text if text.isascii() else unicodedata.normalize("NFC", _LONE_SURROGATE.sub("\ufffd", text))


def parse_html(html: str) -> Any:
    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    return lxml.html.document_fromstring(f"<body>{plain(html)}".encode(), parser)


def words_in_html(html: str) -> str:
    return words_in(parse_html(html)) if "<" in html or "&" in html else plain(html)


def words_in(element: Any) -> str:
    """An element's text, a line for each paragraph."""
    pieces: list[str] = []
    waiting = [element]
    while waiting:
        node = waiting.pop()
        if isinstance(node, str):
            pieces.append(node)
        elif isinstance(node.tag, str) and node.tag not in _UNSEEN:
            edge = "\n" if node.tag in _BLOCKS else ""
            is_emoji = node.tag == "img" and "emoji" in node.get("class", "")
            pieces += edge, node.get("alt", "") if is_emoji else node.text or ""
            waiting.append(edge)
            for child in reversed(node):
                waiting += child.tail or "", child
    lines = _SPACES.sub(" ", "".join(pieces)).split("\n")
    return plain("\n".join(filter(None, map(str.strip, lines))))


def titled(title: str, text: str) -> str:
    """The title above the text, unless it only repeats how the text begins."""
    if not title:
        return text
    start = "".join(title.rstrip(".… ").split())
    repeats = text and "".join(text[: 2 * len(title)].split()).startswith(start)
    return text if repeats else f"{title}\n{text}".strip()
