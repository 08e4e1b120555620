"""The daily digests and the weekly report, at each community's own hour."""

from datetime import date, timedelta

from ...core.cases.parcels import Announcement, Audience
from ...core.chat import Origin
from ...core.community import Community, local_time
from ...core.store import communities, marks, outbox, reports
from ...core.store.transaction import Transaction
from ..desk import Desk

_MARK = "reported"
_DIGESTS = {Origin.CHAT: (Audience.MODERATORS, "digest"), Origin.FEED: (Audience.FEED_READERS, "feed_digest")}


async def announce_reports(desk: Desk) -> None:
    now = desk.clock()
    for community in await desk.store.read(_due, now):
        await desk.store.write(_announce, community, now)


def start_reporting(tx: Transaction, community: Community, now: float) -> None:
    """The first digest is tomorrow's."""
    marks.put(tx, community.id, _MARK, _day(community, now).isoformat())


def _day(community: Community, now: float) -> date:
    """The date of the latest digest hour."""
    policy = community.policy
    return (local_time(now, policy.timezone) - timedelta(hours=policy.digest_hour)).date()


def _due(tx: Transaction, now: float) -> list[Community]:
    last = marks.everywhere(tx, _MARK)
    live = (community for community in communities.every(tx) if community.coverage)
    return [community for community in live if _day(community, now).isoformat() > last.get(community.id, "")]


def _announce(tx: Transaction, community: Community, now: float) -> None:
    today, last = _day(community, now), marks.get(tx, community.id, _MARK)
    if not marks.renew(tx, community.id, _MARK, today.isoformat()) or last is None:
        return
    for origin, (audience, topic) in _DIGESTS.items():
        if reports.open_cases(tx, community, "", 0, quiet_from=origin)[1]:
            outbox.add(tx, community.id, Announcement(audience, topic), now)
    if date.fromisoformat(last).isocalendar()[:2] != today.isocalendar()[:2]:
        outbox.add(tx, community.id, Announcement(Audience.MODERATORS, "weekly"), now)
