"""The search engines. Each turns one keyword into posts."""

import re
from collections.abc import AsyncIterator, Callable
from urllib.parse import quote, urlencode

from ..dates import parse_time
from ..links import web_link
from ..markup import plain, titled
from .addresses import weibo_search_route
from .kinds import parse_download
from .mastodon import PAGE_SIZE, read_statuses
from .posts import PublicPost, link_id
from .problems import FetchError, Problem
from .services import Outside, Service
from .web import Web

# An engine gives its hits page by page, so that those before a failure are kept.
type Engine = Callable[[Web, Service, str], AsyncIterator[list[PublicPost]]]

_PAGES = 5
# SearXNG reads "!word", ":word" and "<3" as orders.
_ORDER = re.compile(r"(?<!\S)[!:<]+")


def engines_of(outside: Outside) -> dict[str, tuple[Engine, Service]]:
    known = {
        "SearXNG": (_searxng, outside.searxng),
        "Weibo": (_weibo, outside.rsshub),
        "Mastodon": (_mastodon, outside.mastodon),
    }
    return {name: (engine, service) for name, (engine, service) in known.items() if service}


async def _searxng(web: Web, service: Service, keyword: str) -> AsyncIterator[list[PublicPost]]:
    for page in range(1, _PAGES + 1):
        query = urlencode({"q": _ORDER.sub("", keyword), "format": "json", "pageno": page})
        try:
            answer = (await service.get(web, f"/search?{query}")).json()
            hits = [
                PublicPost(
                    id=link_id(link),
                    text=titled(plain(hit.get("title")), plain(hit.get("content"))),
                    link=link,
                    time=parse_time(hit.get("publishedDate")),
                    partial=True,
                )
                for hit in answer["results"]
                if (link := web_link(hit.get("url")))
            ]
        except FetchError as error:
            raise FetchError(Problem.SEARXNG_JSON) if error.problem is Problem.REFUSED else error from None
        except KeyError, TypeError, AttributeError:
            raise FetchError(Problem.NOT_A_FEED) from None
        if page == 1 and not hits and answer.get("unresponsive_engines"):
            raise FetchError(Problem.SEARXNG_ENGINES)
        yield hits


async def _weibo(web: Web, service: Service, keyword: str) -> AsyncIterator[list[PublicPost]]:
    yield (await parse_download(await service.get(web, weibo_search_route(keyword)))).posts


async def _mastodon(web: Web, service: Service, keyword: str) -> AsyncIterator[list[PublicPost]]:
    """Mastodon searches whole texts only for a signed-in user; anyone may read a hashtag."""
    query = urlencode({"q": keyword, "type": "statuses", "limit": PAGE_SIZE})
    posts, refusal = [], None
    try:
        found = (await service.get(web, f"/api/v2/search?{query}")).json()
        posts = read_statuses(found.get("statuses") if isinstance(found, dict) else None)
    except FetchError as error:
        refusal = error
    if posts:
        yield posts
    tag = quote(re.sub(r"\W", "", keyword))
    yield read_statuses((await service.get(web, f"/api/v1/timelines/tag/{tag}?limit={PAGE_SIZE}")).json())
    if refusal and service.token:
        raise refusal
