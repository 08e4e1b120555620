"""Crawling: each feed on its own, from its download to its cases."""

import asyncio
import logging
import random
from collections.abc import Callable, Sequence
from contextlib import aclosing, suppress
from dataclasses import dataclass, field, replace
from typing import Any

from pydantic import TypeAdapter

from ...adapters.feeds.kinds import Bookmark, Kind, read_news
from ...adapters.feeds.pages import off_loop
from ...adapters.feeds.posts import PublicPost
from ...adapters.feeds.problems import FetchError, Problem
from ...adapters.feeds.summaries import Owed, Summaries
from ...core.community import HOUR, MINUTE, Community
from ...core.errors import ConfigError, StorageError
from ...core.faults import log_fault
from ...core.ports import Trouble
from ...core.screening.pipeline import Screening
from ...core.store import feeds
from ...core.store.feeds import Feed
from ..desk import Desk
from .messages import message_of

log = logging.getLogger(__name__)

# Told of each batch of posts that has been screened.
type Listener = Callable[[Feed, Sequence[PublicPost], Screening], None]

_MOST_AT_ONCE = 1000
_LONGEST_BACKOFF = 6 * HOUR
# Small, because chat waits while a batch holds the database's one writer.
_BATCH = 10
# Between scheduled starts: hundreds at one moment would crowd chat out of the event loop.
_STAGGER_SECONDS = 0.05


@dataclass(frozen=True)
class _Place:
    bookmark: Bookmark = field(default_factory=Bookmark)
    owed: list[Owed] = field(default_factory=list)

    def stored(self) -> Any:
        return _PLACE.dump_python(self, mode="json")


_PLACE = TypeAdapter(_Place)


async def start_crawls(
    desk: Desk, communities: Sequence[Community], *, early: bool = False, listener: Listener | None = None
) -> list[Feed]:
    """Start on the feeds that are due, without waiting for any. Call `keep_leases` while they run."""
    crawls, by_id = desk.outreach.crawls, {community.id: community for community in communities}
    room = _MOST_AT_ONCE - len(crawls)
    leased = await desk.store.write(feeds.lease, by_id.keys(), desk.clock(), room, early=early)
    for place, feed in enumerate(leased):
        if feed.id not in crawls:
            wait = 0 if early else place * _STAGGER_SECONDS
            crawls[feed.id] = asyncio.create_task(
                _crawl(desk, by_id[feed.community_id], feed, listener, wait)
            )
            crawls[feed.id].add_done_callback(lambda _, feed_id=feed.id: crawls.pop(feed_id))
    return leased


async def keep_leases(desk: Desk) -> None:
    if running := list(desk.outreach.crawls):
        await desk.store.write(feeds.hold, running, desk.clock() + feeds.LEASE_SECONDS)


async def _crawl(
    desk: Desk, community: Community, feed: Feed, listener: Listener | None, wait: float
) -> None:
    """Its place is saved last, so after a crash the posts are read again, and their cases are known."""
    try:
        await asyncio.sleep(wait)
        await _read(desk, community, feed, listener)
    except asyncio.CancelledError:
        with suppress(StorageError):
            await _write(desk, feeds.hold, [feed.id], 0)
        raise
    except StorageError as error:  # The lease runs out, and it is tried again.
        log_fault(log, f"crawling feed {feed.id}", error)
    except Exception as error:
        if not isinstance(error, FetchError | ConfigError):
            log_fault(log, f"crawling feed {feed.id}", error)
        unusual = Problem.SETTINGS if isinstance(error, ConfigError) else Problem.NOT_A_FEED
        with suppress(StorageError):
            await _back_off(desk, feed, error if isinstance(error, FetchError) else FetchError(unusual))


async def _read(desk: Desk, community: Community, feed: Feed, listener: Listener | None) -> None:
    outside = desk.outreach.outside
    async with desk.outreach.turn:
        last = _PLACE.validate_python(await desk.store.read(feeds.place, feed.id))
    try:
        news = await read_news(outside, Kind(feed.kind), feed.address, last.bookmark)
    except FetchError as error:
        if error.headers:
            spoiled = _Place(last.bookmark.at_version(error.headers, error.problem), last.owed)
            await _write(desk, feeds.save_place, feed.id, spoiled.stored())
        raise
    new = [replace(post, from_first_fetch=not feed.read_at) for post in news.posts]
    summaries, found = Summaries(outside.web, last.owed), 0
    async with aclosing(summaries.in_full(new)) as ready:
        async for posts in ready:
            for start in range(0, len(posts), _BATCH):
                batch, now = posts[start : start + _BATCH], desk.clock()
                messages = [message_of(community, post, feed.title, now) for post in batch]
                # On the parser's thread, so that a crawl never fills those that chat needs.
                screening = await off_loop(desk.pipeline.screen, messages, now)
                found += len(screening.filed)
                if screening.failed:
                    await desk.report(community, Trouble.DETECTOR_FAILED)
                if listener:
                    listener(feed, batch, screening)
    place = _Place(news.bookmark, summaries.owed).stored()
    now, wait = desk.clock(), MINUTE if news.unfinished else desk.settings.crawl_minutes * MINUTE
    await _write(desk, feeds.note_read, feed.id, place, len(news.posts), found, now, now + _jitter(wait))


async def _back_off(desk: Desk, feed: Feed, error: FetchError) -> None:
    now, usual = desk.clock(), desk.settings.crawl_minutes * MINUTE
    wait = _jitter(max(usual, min(usual * 2 ** min(feed.failures, 10), _LONGEST_BACKOFF)))
    held_until = now + error.retry_after
    await _write(desk, feeds.note_failure, feed.id, error.problem, max(now + wait, held_until), held_until)


async def _write(desk: Desk, change: Callable[..., None], *arguments: object) -> None:
    async with desk.outreach.turn:
        await desk.store.write(change, *arguments)


def _jitter(seconds: float) -> float:
    return seconds * random.uniform(0.85, 1.15)
