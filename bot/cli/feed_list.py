"""The command line's own list of feeds. It is a community that no chat platform holds."""

import asyncio
from collections.abc import Generator, Iterable, Sequence
from contextlib import closing, contextmanager, suppress
from ipaddress import ip_address

from ...adapters.feeds.addresses import Source, find_source, typed_url
from ...adapters.feeds.guard import Host, host_of
from ...adapters.feeds.problems import FetchError
from ...core.card import Card
from ...core.community import Community, Policy
from ...core.errors import InputError
from ...core.store import communities, feeds
from ...core.store.database import Store
from ...core.store.feeds import Feed
from ..feeds.health import feed_line
from ..feeds.outside import open_outside
from ..settings import Settings, load_settings
from ..storage import open_store
from ..wording import wording
from .terminal import one_line, open_console, remark

NO_FEEDS = "No feeds are listed. Add one with: nightlight feeds add ADDRESS"


@contextmanager
def own_list(settings: Settings) -> Generator[tuple[Store, Community, list[Feed]]]:
    with closing(open_store(settings)) as store:
        with store.writing() as tx:
            # Untitled, it counts nowhere as set up; and nobody comes back to a closed case here.
            community = communities.ensure(tx, "cli", "feeds", "", Policy(retention_days=0))
            listed = feeds.listed(tx, community.id)
        yield store, community, listed


def typed_hosts(addresses: Iterable[str]) -> list[Host]:
    """What the operator names here as `localhost` or by number is their own. A name could be repointed."""
    hosts: list[Host] = []
    for address in addresses:
        with suppress(ValueError):
            host, port = host_of(typed_url(address))
            if host == "localhost" or ip_address(host):
                hosts.append((host, port))
    return hosts


def add_feeds(addresses: Sequence[str]) -> bool:
    """Whether all were added."""
    settings, words, console = load_settings(), wording("en"), open_console()
    if len(addresses) > feeds.MAX_FEEDS:
        raise InputError(words.text("feeds.too_many", limit=feeds.MAX_FEEDS))
    with own_list(settings) as (store, community, _):
        sources = asyncio.run(_find_all(settings, addresses))
        for typed, source in zip(addresses, sources, strict=True):
            if isinstance(source, FetchError):
                remark(f"{typed} was not added. {words.text(f'feeds.problem.{source.problem}')}")
                continue
            with store.writing() as tx:
                feed, new = feeds.add(tx, community.id, source.kind, source.address, source.title)
            console.print(
                one_line(f"{'Added' if new else 'Already listed:'} {feed.id}. {feed.title} {feed.address}")
            )
    return all(isinstance(source, Source) for source in sources)


async def _find_all(settings: Settings, addresses: Sequence[str]) -> list[Source | FetchError]:
    outside = open_outside(settings, typed_hosts(addresses))

    async def find(typed: str) -> Source | FetchError:
        try:
            return await find_source(outside, typed)
        except FetchError as error:
            return error

    try:
        return await asyncio.gather(*map(find, addresses))
    finally:
        await outside.web.close()


def print_feeds() -> None:
    console = open_console()
    with own_list(load_settings()) as (_, _, listed):
        for feed in listed:
            console.print(f"{describe(feed)}\n   {one_line(feed.address)}")
        if not listed:
            console.print(NO_FEEDS)


def describe(feed: Feed) -> str:
    return one_line(Card(feed_line(wording("en"), feed, None)).text)


def change_feeds(verb: str, named: Sequence[str]) -> None:
    words, console = wording("en"), open_console()
    with own_list(load_settings()) as (store, _, listed):
        known = {name: feed for feed in listed for name in (str(feed.id), feed.address)}
        for name in named:
            if name not in known:
                raise InputError(f"no feed has the number or address {name}. See: nightlight feeds list")
        for feed in (known[name] for name in named):
            with store.writing() as tx:
                feeds.CHANGES[verb](tx, feed.id)
            console.print(one_line(words.text(f"feeds.{verb}", number=feed.id, title=feed.title)))
