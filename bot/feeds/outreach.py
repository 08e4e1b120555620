"""The crawls and searches under way in this process, and the web that they share."""

import asyncio
from functools import cached_property
from typing import TYPE_CHECKING

from ...adapters.feeds.services import Outside
from ..settings import Settings
from .outside import open_outside

if TYPE_CHECKING:
    from .searches import Inquiry


class Outreach:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        # By feed id.
        self.crawls: dict[int, asyncio.Task[None]] = {}
        # Crawls go to the database one at a time, so that chat never queues behind hundreds of them.
        self.turn = asyncio.Lock()
        # By the token on their buttons. They hold strangers' words, so they are kept in memory only.
        self.searches: dict[str, Inquiry] = {}

    @cached_property
    def outside(self) -> Outside:
        return open_outside(self._settings)

    async def idle(self) -> None:
        """Return when the crawls under way have ended."""
        await asyncio.gather(*self.crawls.values())

    async def stop(self) -> None:
        tasks = [*self.crawls.values(), *(search.task for search in self.searches.values())]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        if "outside" in vars(self):
            await self.outside.web.close()
