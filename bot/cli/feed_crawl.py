"""One crawl of the command line's feeds, through the same pipeline as the bot's."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from ...adapters.feeds.posts import PublicPost
from ...adapters.report.findings import Findings
from ...core.assessment import Post
from ...core.cases import casework, erasure
from ...core.cases.lifecycle import TimePassed
from ...core.community import Community
from ...core.errors import InputError
from ...core.screening.pipeline import Screening
from ...core.store import cases, feeds
from ...core.store.feeds import Feed
from ...core.store.transaction import Transaction
from ..desk import Desk
from ..feeds.crawl import keep_leases, start_crawls
from ..feeds.outside import open_outside
from ..feeds.silence import EXCERPTS_AN_AUTHOR
from ..settings import load_settings
from .feed_list import NO_FEEDS, describe, own_list, typed_hosts
from .loading import load_detector
from .results import Results, public_row


def crawl_once(as_json: bool, html: Path | None, top: int) -> bool:
    """False if every feed failed."""
    settings, results = load_settings(), Results(as_json, html)
    with own_list(settings) as (store, community, listed):
        with store.writing() as tx:
            _erase_old(tx, community, datetime.now(UTC).timestamp())
        store.scrub()
        if not listed:
            raise InputError(NO_FEEDS)
        desk = Desk(settings, store, load_detector())
        desk.outreach.outside = open_outside(settings, typed_hosts(feed.address for feed in listed))
        crawled = asyncio.run(_crawl(desk, community, results))
        with store.reading() as tx:
            active = [feed for feed in feeds.listed(tx, community.id) if not feed.paused]
            for feed in active:
                if feed.failing:
                    results.note(f"feed {describe(feed)}")
                elif feed.id not in crawled:
                    results.note(f"feed {feed.id} was left to another crawl that is reading it")
            recent = _recent(tx, desk, community, results.findings.notes) if html else None
        results.finish("Public feeds, the last 14 days", top, recent)
    return not active or not all(feed.failing for feed in active)


async def _crawl(desk: Desk, community: Community, results: Results) -> set[int]:
    met: set[str] = set()

    def listen(feed: Feed, posts: Sequence[PublicPost], screening: Screening) -> None:
        by_id = {post.id: post for post in posts}
        for finding in screening.findings:
            post = by_id[finding.message.id]
            if finding in screening.filed or not (finding.may_join_case or post.id in met):
                met.add(post.id)
                results.add(public_row(post, feed.title), finding.assessment)

    try:
        with results.progress() as show:
            started = await start_crawls(desk, [community], early=True, listener=listen)
            while running := list(desk.outreach.crawls.values()):
                show(f"{results.findings.read:,} posts", len(started) - len(running), len(started))
                await asyncio.wait(running, timeout=1)
                await keep_leases(desk)
        return {feed.id for feed in started}
    finally:
        await desk.outreach.stop()


def _erase_old(tx: Transaction, community: Community, now: float) -> None:
    """No scheduled job need be running, so each crawl does this itself."""
    for case in cases.with_subject(tx, community.id):
        if case.due_at and case.due_at <= now:
            casework.act(tx, community, case.id, TimePassed(), now)
    while erasure.erase_expired(tx, community, now):
        pass
    erasure.erase_old_records(tx, now)


def _recent(tx: Transaction, desk: Desk, community: Community, notes: list[str]) -> Findings:
    """Earlier findings too: a scheduled crawl would otherwise write over a report that nobody has read."""
    recent = Findings()
    recent.notes = notes
    for case in cases.with_subject(tx, community.id):
        for kept in cases.excerpts(tx, case.id, EXCERPTS_AN_AUTHOR):
            time, author = datetime.fromtimestamp(kept.sent_at, UTC), case.subject and case.subject.name
            post = PublicPost("", kept.text, kept.link, time, author, repost=kept.borrowed)
            # Cues and scores are not stored.
            found = desk.detector.assess(Post(kept.text, repost=kept.borrowed))
            found = replace(found, level=kept.level, reasons=kept.reasons)
            recent.add(public_row(post, kept.place), found)
    return recent
