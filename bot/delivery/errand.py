"""Leased parcels on their way, and how their trip ends."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from ...core.community import Community
from ...core.errors import StorageError
from ...core.ports import Platform
from ...core.store import communities, outbox
from ...core.store.database import try_writing
from ...core.store.outbox import Item
from ...core.store.transaction import Transaction
from ..desk import Desk


@dataclass(frozen=True)
class Errand:
    """Parcels of one kind, for one community and one address."""

    desk: Desk
    community: Community
    items: Sequence[Item]
    time_limit: asyncio.Timeout

    @property
    def platform(self) -> Platform:
        return self.desk.platforms[self.community.platform]

    async def finish(self, follow_up: Callable[[Transaction], object] | None = None) -> None:
        """Take the parcels out of the outbox, and store what follows from them in the same transaction."""

        def settle(tx: Transaction) -> None:
            communities.lock(tx, self.community.id)
            outbox.finish(tx, self.items)
            if follow_up:
                follow_up(tx)

        # Giving up here would send again what has arrived, so outlast an outage however long it is.
        with suppress(RuntimeError):  # The limit has been left behind already.
            self.time_limit.reschedule(None)
        for wait in (0.5, 1, 2, 4):
            try:
                return await self.desk.store.write(settle)
            except StorageError:
                await self._until_writable(wait)
        await self.desk.store.write(settle)

    async def _until_writable(self, wait: float) -> None:
        while True:
            await asyncio.sleep(wait)
            with suppress(StorageError):
                return await self.desk.store.write(try_writing)
