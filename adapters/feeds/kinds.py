"""Reads what is new in each kind of feed, from where the last crawl stopped."""

import re
from collections.abc import Awaitable, Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum

import httpx

from .mastodon import PAGE_SIZE, read_statuses
from .pages import off_loop
from .posts import PublicPost
from .problems import FetchError, Problem
from .services import Outside
from .syndication import FeedPage, parse_feed
from .web import Download

_PAGES_A_CRAWL = 20
_REMEMBERED = 500
_SENDABLE = re.compile(r"[!-~][ -~]{0,500}")


class Kind(StrEnum):
    FEED = "feed"
    MASTODON = "mastodon"
    # Its address is a route on the operator's RSSHub.
    RSSHUB = "rsshub"


@dataclass(frozen=True)
class Bookmark:
    """Where a crawl stopped. It holds no text."""

    etag: str = ""
    modified: str = ""
    seen: list[str] = field(default_factory=list)
    # Mastodon's newest status.
    newest: str = ""
    # Older pages that a crawl did not get to.
    gaps: list[str] = field(default_factory=list)
    # What was wrong with the version that `etag` and `modified` name.
    spoiled: Problem | None = None

    def at_version(self, headers: Mapping[str, str], spoiled: Problem | None = None) -> Bookmark:
        etag, modified = headers.get("etag", ""), headers.get("last-modified", "")
        return replace(self, etag=etag, modified=modified, spoiled=spoiled)


@dataclass(frozen=True)
class News:
    posts: list[PublicPost]
    bookmark: Bookmark
    title: str = ""
    # More is waiting, so the next crawl should come soon.
    unfinished: bool = False


async def read_news(outside: Outside, kind: Kind, address: str, bookmark: Bookmark) -> News:
    """With a blank bookmark, only the newest page is read."""
    return await _READERS[kind](outside, address, bookmark)


async def parse_download(download: Download) -> FeedPage:
    try:
        return await off_loop(lambda: parse_feed(download.text, str(download.url)))
    except FetchError as error:
        raise FetchError(error.problem, headers=download.headers) from None


async def _read_feed(outside: Outside, address: str, bookmark: Bookmark) -> News:
    return await _news(outside, await outside.web.get(address, _conditions(bookmark)), bookmark)


async def _read_rsshub(outside: Outside, route: str, bookmark: Bookmark) -> News:
    if not outside.rsshub:
        raise FetchError(Problem.NO_RSSHUB)
    return await _news(outside, await outside.rsshub.get(outside.web, route, _conditions(bookmark)), bookmark)


def _conditions(bookmark: Bookmark) -> dict[str, str]:
    known = {"If-None-Match": bookmark.etag, "If-Modified-Since": bookmark.modified}
    return {name: value for name, value in known.items() if _SENDABLE.fullmatch(value)}


async def _news(outside: Outside, download: Download, last: Bookmark) -> News:
    """Follows a paged feed back to a post that it has seen."""
    if download.unchanged and last.spoiled:
        raise FetchError(last.spoiled)
    page = FeedPage("", []) if download.unchanged else await parse_download(download)
    seen, gaps, found = set(last.seen), list(last.gaps), {}
    known = _unedited(seen)

    def take(page: FeedPage) -> None:
        posts = {post.fingerprint: post for post in page.posts}
        if last.seen and page.older and known.isdisjoint(_unedited(posts)) and posts.keys() - found.keys():
            gaps.insert(0, page.older)
        found.update(posts)

    take(page)
    for _ in range(_PAGES_A_CRAWL):
        if not gaps:
            break
        older = gaps.pop(0)
        try:
            take(await parse_download(await outside.web.get(older)))
        except FetchError as error:
            if error.problem.may_pass:
                gaps.append(older)
                break
    # While a gap is open, the oldest marks are the ones that will close it. And a long feed that did not
    # change still holds every post that it had.
    kept = len(seen) if gaps or download.unchanged else _REMEMBERED
    marks = list(dict.fromkeys([*found, *last.seen]))[: len(found) + kept]
    last = replace(last, seen=marks, gaps=gaps[:_PAGES_A_CRAWL])
    if not download.unchanged:
        last = last.at_version(download.headers)
    # A feed with no older pages that has turned over whole may be dropping posts between crawls.
    outrun = bool(seen and found) and known.isdisjoint(_unedited(found))
    new = [post for mark, post in found.items() if mark not in seen]
    return News(new, last, page.title, bool(gaps) or outrun)


def _unedited(marks: Iterable[str]) -> set[str]:
    """Some feeds put a count of views in every post, so that each seems edited at every crawl."""
    return {mark.partition(" ")[0] for mark in marks}


async def _read_mastodon(outside: Outside, address: str, bookmark: Bookmark) -> News:
    """Pages forward with `min_id`, which skips nothing; `since_id` would."""
    newest, posts, unfinished = bookmark.newest, [], False
    for pages_read in range(_PAGES_A_CRAWL):
        query = {"limit": PAGE_SIZE} | ({"min_id": newest} if newest else {})
        try:
            download = await _ask_mastodon(outside, httpx.URL(address).copy_merge_params(query))
            statuses = await off_loop(download.json)
            posts += await off_loop(read_statuses, statuses)
        except FetchError:
            if not pages_read:
                raise
            break
        ids = [newest, *(str(status["id"]) for status in statuses)]
        newest = max(ids, key=lambda id: (len(id), id))
        # A short page is not the last: the server drops some statuses after it has counted them.
        unfinished = ids[0] not in ("", newest)
        if not unfinished:
            break
    return News(posts, Bookmark(newest=newest), unfinished=unfinished)


async def _ask_mastodon(outside: Outside, url: httpx.URL) -> Download:
    if outside.mastodon and (route := outside.mastodon.route_of(url)):
        return await outside.mastodon.get(outside.web, route)
    return await outside.web.get(url)


_READERS: dict[Kind, Callable[[Outside, str, Bookmark], Awaitable[News]]] = {
    Kind.FEED: _read_feed,
    Kind.MASTODON: _read_mastodon,
    Kind.RSSHUB: _read_rsshub,
}
