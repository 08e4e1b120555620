"""Web pages: the post in one, and the feeds that one names."""

import asyncio
import logging
import re
import sys
import warnings
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any

from ...core.faults import log_fault
from ..dates import parse_time
from ..markup import parse_html, plain, titled, words_in
from .posts import PublicPost, site_of
from .web import Download, Web

log = logging.getLogger(__name__)


# One thread: parsing holds the interpreter's lock, and more would only take turns away from chat.
_PARSER = ThreadPoolExecutor(1, "nightlight-parse")
# An alert takes that lock back some hundred times, and by default would wait 5 ms for it at each.
_TURN_SECONDS = 0.0005
_COMMENTS = re.compile("comment|评论|評論|留言", re.IGNORECASE)
_FEED_TYPES = {"application/rss+xml", "application/atom+xml", "application/feed+json", "application/rdf+xml"}

# It logs pieces of the pages that it reads.
logging.getLogger("trafilatura").setLevel(logging.CRITICAL + 1)
# Importing it warns about its own downloader, which is never used.
warnings.filterwarnings("ignore", "SOCKS support in urllib3")


async def off_loop[T](parse: Callable[..., T], *arguments: Any) -> T:
    return await asyncio.get_running_loop().run_in_executor(_PARSER, _in_short_turns, parse, *arguments)


def _in_short_turns[T](parse: Callable[..., T], *arguments: Any) -> T:
    usual = sys.getswitchinterval()
    sys.setswitchinterval(_TURN_SECONDS)
    try:
        return parse(*arguments)
    finally:
        sys.setswitchinterval(usual)


async def read_in_full(web: Web, post: PublicPost) -> PublicPost | None:
    """The post with its page's text; None if the page asks to be left out of indexes."""
    page = await web.get(post.link or "")
    try:
        return await off_loop(_with_page, post, page)
    except Exception as error:  # One odd page must not cost its feed or search.
        log_fault(log, "extracting a post from its page", error)
        return post


def feed_links(page: Download) -> list[str]:
    """The feeds of readers' comments come last."""
    links = parse_html(page.text).xpath("//link[@href and @type]")
    links.sort(key=lambda link: bool(_COMMENTS.search(f"{link.get('title')} {link.get('href')}")))
    return [link.get("href") for link in links if link.get("type").lower() in _FEED_TYPES]


def _with_page(post: PublicPost, page: Download) -> PublicPost | None:
    kind = page.headers.get("content-type", "text/html").lower()
    if "html" not in kind:
        return _with_text(post, plain(page.text) if kind.startswith("text/plain") else "")
    from trafilatura import extract

    tree = parse_html(page.text)
    meta = {
        (tag.get("name") or tag.get("property") or "").lower(): tag.get("content", "")
        for tag in tree.iter("meta")
    }
    if "noindex" in f"{meta.get('robots')} {page.headers.get('x-robots-tag')}".lower():
        return None
    # Readers' comments are not the author's words.
    text = plain(extract(page.text, include_comments=False, fast=True)) or words_in(tree)
    author = post.author or plain(meta.get("author")) or None
    return replace(
        _with_text(post, text),
        time=post.time or parse_time(meta.get("article:published_time")),
        author=author,
        author_id=post.author_id or (author and f"{site_of(post.link or '')}/{author}"),
    )


def _with_text(post: PublicPost, text: str) -> PublicPost:
    """Keeps what the page lacks of the title and summary: it may be only a login form."""
    whole = "".join(text.split())
    lacking = (line for line in post.text.split("\n") if "".join(line.strip(".…[] ").split()) not in whole)
    return replace(post, text=titled("\n".join(lacking), text), partial=False)
