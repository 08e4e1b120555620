"""Scheduled work. Deadlines live in the database, so a job may run late, twice or in two processes."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from ...core.community import HOUR, MINUTE
from ..desk import Desk
from . import deadlines, feeds, health, reports, retention


@dataclass(frozen=True)
class Job:
    run: Callable[[Desk], Awaitable[None]]
    seconds: float
    # Seconds from the start to the first run.
    first: float = 0.0


JOBS = (
    Job(deadlines.keep_deadlines, 1),
    Job(deadlines.save_counts, 10, first=10),
    Job(reports.announce_reports, MINUTE, first=MINUTE / 2),
    Job(retention.erase_expired, 10 * MINUTE, first=5),
    Job(feeds.crawl_feeds, 10, first=2),
    Job(health.check_communities, HOUR, first=MINUTE / 4),
)
