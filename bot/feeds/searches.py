"""A moderator's search, which goes on while they look at its progress."""

import asyncio
from collections.abc import Sequence

from ...adapters.feeds.pages import off_loop
from ...adapters.feeds.posts import PublicPost
from ...adapters.feeds.search import Search, search
from ...adapters.report.findings import gravity
from ...core.assessment import Assessment, Level
from ...core.community import MINUTE, Community
from ...core.ports import Trouble
from ...core.screening.context import at_thresholds
from ...core.screening.reader import Request
from ..desk import Desk
from .silence import without_silenced

LIFE = 30 * MINUTE

type Hit = tuple[str, PublicPost, Assessment]


class Inquiry:
    def __init__(self, desk: Desk, community: Community, keywords: Sequence[str]) -> None:
        self.community_id, self.ends_at = community.id, desk.clock() + LIFE
        self.state = Search()
        self.read = 0
        # What was flagged, gravest first: the engine, the post and its assessment.
        self.task: asyncio.Task[list[Hit]] = asyncio.create_task(self._run(desk, community, keywords))

    async def _run(self, desk: Desk, community: Community, keywords: Sequence[str]) -> list[Hit]:
        await search(desk.outreach.outside, keywords, self.state)
        hits = await desk.store.read(without_silenced, community, list(self.state.hits.values()))
        requests = [Request(community, post.text, models=True, repost=post.repost) for _, post in hits]
        assessments, failed = await off_loop(desk.pipeline.reader.read, requests)
        if failed:
            await desk.report(community, Trouble.DETECTOR_FAILED)
        self.read = len(hits)
        judged = (at_thresholds(found, community.policy.thresholds) for found in assessments)
        flagged = [
            (*hit, found) for hit, found in zip(hits, judged, strict=True) if found.level is not Level.NONE
        ]
        return sorted(flagged, key=lambda hit: gravity(hit[2]), reverse=True)


def forget_old_searches(desk: Desk) -> None:
    searches = desk.outreach.searches
    for token in [token for token, inquiry in searches.items() if inquiry.ends_at <= desk.clock()]:
        searches.pop(token).task.cancel()
