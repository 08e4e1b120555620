"""What commands, jobs and deliveries work with."""

import asyncio
import logging
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import partial

from ..core.cases.parcels import Announcement, Audience
from ..core.community import DAY, Community
from ..core.detect.detector import Detector
from ..core.ports import Platform, Trouble
from ..core.screening.pipeline import Pipeline
from ..core.store import communities, marks, outbox
from ..core.store.database import Store
from ..core.store.leadership import Leadership
from ..core.store.transaction import Transaction
from .drafts import Drafts
from .feeds.outreach import Outreach
from .monitor.meters import Meters
from .settings import Settings

log = logging.getLogger(__name__)


@dataclass
class Desk:
    settings: Settings
    store: Store
    detector: Detector
    clock: Callable[[], float] = time.time
    platforms: dict[str, Platform] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.pipeline = Pipeline(self.store, self.detector)
        self.drafts = Drafts(self.clock)
        self.leadership = Leadership(self.store)
        self.meters = Meters()
        self.outreach = Outreach(self.settings)
        # Our own threads: a host bot's default pool is not ours to fill.
        self._threads = ThreadPoolExecutor(4, "nightlight-work")
        self._easel = ThreadPoolExecutor(1, "nightlight-charts")

    async def offload[**P, T](self, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Run scoring or other blocking work off the event loop."""
        return await asyncio.get_running_loop().run_in_executor(self._threads, partial(work, *args, **kwargs))

    async def draw[**P, T](self, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Charts queue on a thread of their own, so that a crowd of weekly reports holds up no screening."""
        return await asyncio.get_running_loop().run_in_executor(self._easel, partial(work, *args, **kwargs))

    def holds(self, community: Community) -> bool:
        platform = self.platforms.get(community.platform)
        return platform is not None and platform.holds(community.chat)

    async def report(self, community: Community, trouble: Trouble, detail: str = "") -> None:
        """Tell a community's admins and the log, at most once a day for each trouble and detail."""
        if await self.store.write(_announce_trouble, community.id, trouble, detail, self.clock()):
            log.warning(
                "Community %d has a problem, and its admins are being told: %s", community.id, trouble
            )

    async def set_present(self, community: Community, present: bool) -> None:
        """Note that the bot was removed, which starts the week before erasure, or that it is back."""
        if community.is_set_up and present != (community.removed_at is None):
            removed_at = None if present else self.clock()
            await self.store.write(communities.change, community.id, partial(replace, removed_at=removed_at))
            if not present:
                await self.report(community, Trouble.REMOVED)

    def close(self) -> None:
        self._threads.shutdown()
        self._easel.shutdown()
        self.leadership.resign()
        self.store.close()


def _announce_trouble(tx: Transaction, community_id: int, trouble: Trouble, detail: str, now: float) -> bool:
    # The detail can be a moderator's name.
    name = f"trouble:{trouble}:{tx.keys.hash('trouble', detail).hex()}"
    news = marks.renew(tx, community_id, name, str(int(now // DAY)))
    if news:
        outbox.add(
            tx, community_id, Announcement(Audience.ADMINS, f"trouble.{trouble}", {"detail": detail}), now
        )
    return news
