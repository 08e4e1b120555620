"""Leased parcels on their way, and how their trip ends."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ...core.community import Community
from ...core.errors import StorageError
from ...core.ports import Platform
from ...core.store import communities, outbox
from ...core.store.outbox import Item
from ...core.store.transaction import Transaction
from ..desk import Desk


@dataclass(frozen=True)
class Errand:
    """Parcels of one kind, for one community and one address."""

    desk: Desk
    community: Community
    items: Sequence[Item]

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

        # Giving up here would send again what has arrived, so outlast a locked or restarting database.
        for wait in (0.5, 1, 2, 4):
            try:
                return await self.desk.store.write(settle)
            except StorageError:
                await asyncio.sleep(wait)
        await self.desk.store.write(settle)
