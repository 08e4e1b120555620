"""RSS, Atom and JSON Feed."""

import json
import re
from calendar import timegm
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from html import escape
from io import BytesIO
from typing import Any
from urllib.parse import urljoin

import feedparser

from ..dates import parse_time
from ..links import web_link
from ..markup import plain, titled, words_in_html
from .posts import PublicPost, link_id, site_of
from .problems import FetchError, Problem
from .weibo import is_weibo, split_weibo

# A feed needs no entities of its own, and a few bytes of them can expand without end.
_ENTITY = re.compile(r"<!ENTITY[^<>]*>?")
_FEED_ROOT = re.compile(r"<(rss|feed|rdf:RDF)[\s>]")
_CUT_SHORT = re.compile(r"…|\.\.\.|read more|continue reading|全文|阅读更多|閱讀更多", re.IGNORECASE)
_WEEKDAY = re.compile(r"^\s*[^\W\d]+\.?,")
_SUMMARY_LENGTH = 1000


@dataclass(frozen=True)
class FeedPage:
    title: str
    posts: list[PublicPost]
    older: str | None = None


@dataclass(frozen=True)
class _Entry:
    guid: str
    link: str | None
    title: str
    content: str
    summary: str
    author: str
    time: datetime | None


def looks_like_feed(head: str) -> bool:
    if head.startswith("{"):
        return "jsonfeed.org" in head
    root = _FEED_ROOT.search(head) if head.startswith("<") else None
    return bool(root) and "<html" not in head[: root.start()].lower()


def parse_feed(text: str, url: str = "") -> FeedPage:
    text = plain(text.lstrip("\ufeff"))
    try:
        title, entries, older = _json_feed(text, url) if text.startswith("{") else _xml_feed(text, url)
    except (
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
        AssertionError,
        ArithmeticError,
        RecursionError,
    ):
        raise FetchError(Problem.NOT_A_FEED) from None
    links = Counter(entry.link for entry in entries)
    posts = [post for entry in entries for post in _posts(entry, url, links[entry.link] == 1)]
    return FeedPage(title, posts, _link(url, older))


def _posts(entry: _Entry, url: str, has_own_link: bool) -> Iterator[PublicPost]:
    html = entry.content or entry.summary
    body = words_in_html(html)
    text = titled(entry.title, body)
    link = entry.link if has_own_link else None
    site = site_of(entry.link or url)
    short = not entry.content and (not body or (text != body and len(body) < _SUMMARY_LENGTH))
    post = PublicPost(
        id=link_id(link) if link else f"{site} {entry.guid or text}",
        text=text,
        link=entry.link,
        time=entry.time,
        author=entry.author or None,
        author_id=f"{site}/{entry.author}" if entry.author else None,
        partial=bool(link and (short or _CUT_SHORT.search(body[-60:]))),
    )
    if is_weibo(entry.link) and html:
        yield from split_weibo(post, html)
    elif text or post.partial:
        yield post


def _xml_feed(text: str, url: str) -> tuple[str, list[_Entry], Any]:
    if not looks_like_feed(text[max(0, text.find("<")) :][:20_000]):
        raise ValueError
    parsed: Any = feedparser.parse(
        BytesIO(_ENTITY.sub("", text).encode()),
        response_headers={"content-type": "application/xml; charset=utf-8", "content-location": url},
        sanitize_html=False,
        resolve_relative_uris=False,
    )
    if parsed.bozo and not parsed.entries and not text.endswith(("</rss>", "</feed>", "</rdf:RDF>")):
        raise ValueError
    entries = [
        _Entry(
            guid=entry.get("id", ""),
            link=_link(
                url, entry.get("link") if not entry.get("guidislink") else web_link(entry.get("link"))
            ),
            title=words_in_html(_html(entry.get("title_detail"))),
            content=max(map(_html, entry.get("content", ())), key=len, default=""),
            summary=_html(entry.get("summary_detail")) or entry.get("summary") or "",
            author=plain(
                entry.get("author") or ("atom" in parsed.version and parsed.feed.get("author")) or ""
            ),
            time=_xml_time(entry),
        )
        for entry in parsed.entries
    ]
    older = (link.get("href") for link in parsed.feed.get("links", ()) if link.get("rel") == "next")
    return words_in_html(parsed.feed.get("title", "")), entries, next(older, None)


def _html(detail: Any) -> str:
    if not detail or not detail.get("value"):
        return ""
    return escape(detail["value"]) if detail["type"] == "text/plain" else detail["value"]


def _xml_time(entry: Any) -> datetime | None:
    """From the feed's own spelling first: feedparser drops the writer's zone, and any "PM"."""
    key = "published" if "published" in entry else "updated"
    # Hugo gives undated pages the year 0001, which both libraries read as 2001.
    if not entry.get(key) or " 0001 " in entry[key]:
        return None
    in_utc = entry.get(f"{key}_parsed")
    return parse_time(_WEEKDAY.sub("", entry[key])) or parse_time(in_utc and timegm(in_utc))


def _json_feed(text: str, url: str) -> tuple[str, list[_Entry], Any]:
    feed = json.loads(text, strict=False)
    entries = [
        _Entry(
            guid=plain(item.get("id")),
            link=_link(url, item.get("url")),
            title=plain(item.get("title")),
            content=plain(item.get("content_html")) or escape(plain(item.get("content_text"))),
            summary=escape(plain(item.get("summary"))),
            author=_json_author(item) or _json_author(feed),
            time=parse_time(item.get("date_published") or item.get("date_modified")),
        )
        for item in feed["items"]
        if isinstance(item, dict)
    ]
    return words_in_html(plain(feed.get("title"))), entries, feed.get("next_url")


def _json_author(owner: dict[str, Any]) -> str:
    author = (owner.get("authors") or [owner.get("author")])[0]
    return plain(author.get("name") if isinstance(author, dict) else author)


def _link(base: str, value: object) -> str | None:
    try:
        return web_link(urljoin(base, plain(value))) if value else None
    except ValueError:
        return None
