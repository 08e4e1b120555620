"""Starting the crawls that are due, and telling admins of feeds that stay dead."""

from ...core.card import Card
from ...core.cases.parcels import Announcement, Audience
from ...core.community import HOUR, Community
from ...core.store import communities, feeds, marks, outbox
from ...core.store.transaction import Transaction
from ..desk import Desk
from ..feeds.crawl import keep_leases, start_crawls
from ..feeds.health import feed_line
from ..feeds.searches import forget_old_searches
from ..wording import wording

_NAMED = 8


async def crawl_feeds(desk: Desk) -> None:
    forget_old_searches(desk)
    await keep_leases(desk)
    ours = [one for one in await desk.store.read(_with_feeds) if one.removed_at is None and desk.holds(one)]
    if not ours:
        return
    await start_crawls(desk, ours)
    dead = await desk.store.read(feeds.unreported_dead, [community.id for community in ours])
    for community in ours:
        if any(feed.community_id == community.id for feed in dead):
            await desk.store.write(_report_dead, community, desk.clock())


def _with_feeds(tx: Transaction) -> list[Community]:
    return [communities.get(tx, community_id) for community_id in feeds.communities_with_any(tx)]


def _report_dead(tx: Transaction, community: Community, now: float) -> None:
    """One letter an hour at most, however many die at once."""
    communities.lock(tx, community.id)
    dead = feeds.unreported_dead(tx, [community.id])
    if not dead or not marks.renew(tx, community.id, "dead_feeds", str(int(now // HOUR))):
        return
    words = wording(community.policy.language)
    named = [Card(feed_line(words, feed, None)).text for feed in dead[:_NAMED]]
    more = [f"+{len(dead) - _NAMED}"] if len(dead) > _NAMED else []
    letter = Announcement(Audience.ADMINS, "feeds.dead", {"feeds": "\n".join(named + more)})
    outbox.add(tx, community.id, letter, now)
    feeds.note_reported(tx, [feed.id for feed in dead])
