"""From what a person types to a feed that works."""

import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import quote, unquote

import httpx

from .kinds import Bookmark, Kind, parse_download, read_news
from .pages import feed_links, off_loop
from .posts import site_of
from .problems import FetchError, Problem
from .services import Outside
from .web import public_url

_LONGEST_ADDRESS = 2000
_USUAL_PATHS = ("/feed", "/rss.xml", "/atom.xml", "/index.xml", "/feed.xml")
_TIMELINE = re.compile(
    r"(?:/tags|/api/v1/timelines/tag)/(\w+)(?:\.rss)?/?|(?:/api/v1/timelines)?/public(/local)?/?"
)
_WEIBO_ROUTES = {
    re.compile(r"/(?:u/|profile/)?(\d+)/?"): "/weibo/user/{}",
    re.compile(r"/p/(100808\w+).*"): "/weibo/super_index/{}/sort_time",
}


@dataclass(frozen=True)
class Source:
    kind: Kind
    address: str
    title: str


def weibo_search_route(keyword: str) -> str:
    if not any(map(str.isalnum, keyword)):
        raise FetchError(Problem.BAD_ADDRESS)
    return f"/weibo/keyword/{quote(keyword, safe='')}"


def typed_url(typed: str) -> httpx.URL:
    return public_url(typed if re.match(r"[a-zA-Z][\w+.-]*:(?!\d)", typed) else f"https://{typed}")


async def find_source(outside: Outside, typed: str) -> Source:
    """Takes a feed, a site, a Mastodon timeline, `#hashtag`, a Weibo page, `weibo:words` or `rsshub://route`."""
    if len(typed) > _LONGEST_ADDRESS:
        raise FetchError(Problem.BAD_ADDRESS)
    # Chinese keyboards type a wide colon and hash, and Discord users put links in angle brackets.
    typed = unicodedata.normalize("NFKC", typed).strip().strip("<>\"'“”")
    if re.fullmatch(r"#\w+", typed):
        if not outside.mastodon:
            raise FetchError(Problem.NO_MASTODON)
        typed = str(outside.mastodon.root.copy_with(userinfo=b"").join(f"/tags/{typed[1:]}"))
    if route := _rsshub_route(outside, typed):
        if not outside.rsshub:
            raise FetchError(Problem.NO_RSSHUB)
        # A keyword with no posts today is an error to RSSHub, but a fine feed.
        if route.startswith("/weibo/keyword/"):
            return Source(Kind.RSSHUB, route, f"微博: {unquote(route.split('/')[3].partition('?')[0])}")
        return Source(
            Kind.RSSHUB, route, (await read_news(outside, Kind.RSSHUB, route, Bookmark())).title or route
        )
    url = typed_url(typed)
    return await _timeline(outside, url) or await _feed_of(outside, url)


def _rsshub_route(outside: Outside, typed: str) -> str | None:
    scheme, _, rest = typed.partition(":")
    if scheme.lower() in ("weibo", "微博"):
        return weibo_search_route(rest.strip())
    if scheme.lower() == "rsshub":
        return public_url(f"http://rsshub/{rest.lstrip('/')}").raw_path.decode()
    url = typed_url(typed)
    if site_of(str(url)) in ("weibo.com", "m.weibo.cn"):
        for pattern, route in _WEIBO_ROUTES.items():
            if match := pattern.fullmatch(url.path):
                return route.format(match[1])
    return outside.rsshub.route_of(url.copy_remove_param("key")) if outside.rsshub else None


async def _timeline(outside: Outside, url: httpx.URL) -> Source | None:
    """Mastodon's API, even for its RSS address: only the API tells who agreed to be searched."""
    if not (match := _TIMELINE.fullmatch(url.path)):
        return None
    tag, local = match[1], match[2] or url.params.get("local") == "true"
    route = f"tag/{tag.lower()}" if tag else "public"
    address = str(url.join(f"/api/v1/timelines/{route}{'?local=true' if local else ''}"))
    try:
        await read_news(outside, Kind.MASTODON, address, Bookmark())
    except FetchError as error:
        if error.problem in (Problem.GONE, Problem.NOT_A_FEED):  # A blog has /tags/ too.
            return None
        raise
    return Source(Kind.MASTODON, address, f"#{tag} ({url.host})" if tag else url.host)


async def _feed_of(outside: Outside, url: httpx.URL) -> Source:
    page = await outside.web.get(url)
    with suppress(FetchError):
        return Source(Kind.FEED, str(url), (await parse_download(page)).title or url.host)
    named = await off_loop(feed_links, page)
    problem = Problem.NOT_A_FEED
    # The usual places hold the whole site's feed, which is not what a deeper address asks for.
    for link in named[:3] or (_USUAL_PATHS if url.path == "/" else ()):
        try:
            feed = public_url(link, page.url)
            title = (await parse_download(await outside.web.get(feed))).title
            return Source(Kind.FEED, str(feed), title or feed.host)
        except FetchError as error:
            problem = error.problem if named else problem
    raise FetchError(problem)
