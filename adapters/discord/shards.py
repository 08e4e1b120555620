"""Splitting the shards between the processes that share a database.

Each process holds a numbered seat. All work out the same split from the seats that are taken, and a lock on
each shard keeps two of them from connecting to it while their views differ.
"""

from itertools import cycle

from ...core.ports import Host


def split(shard_count: int, seats: list[int]) -> dict[int, int]:
    """The seat for each shard. A seat keeps the shard of its own number, so few shards ever move."""
    turns = cycle(seats)
    return {shard: shard if shard in seats else next(turns) for shard in range(shard_count)}


class Shards:
    def __init__(self, host: Host, count: int) -> None:
        self.count = count
        self._host = host
        self._seat: int | None = None
        self._share: set[int] = set()

    async def share(self) -> set[int]:
        """The shards that this process ought to run. With more processes than shards, some have none."""
        # Looking at a free seat takes it for a moment, so only one process looks at a time.
        if not await self._host.lead(self._lock("census")):
            return self._share
        try:
            if self._seat is not None and not await self._host.lead(self._lock("seat", self._seat)):
                self._seat = None
            taken = [seat for seat in range(self.count) if seat == self._seat or await self._is_taken(seat)]
        finally:
            await self._host.give_up(self._lock("census"))
        self._share = {shard for shard, seat in split(self.count, taken).items() if seat == self._seat}
        return self._share

    async def take(self, shard: int) -> bool:
        return await self._host.lead(self._lock("shard", shard))

    async def release(self, shard: int) -> None:
        await self._host.give_up(self._lock("shard", shard))

    async def _is_taken(self, seat: int) -> bool:
        """If it is free and this process has no seat, it sits down."""
        if not await self._host.lead(self._lock("seat", seat)):
            return True
        if self._seat is None:
            self._seat = seat
            return True
        await self._host.give_up(self._lock("seat", seat))
        return False

    def _lock(self, kind: str, number: int = 0) -> str:
        # Processes that disagree on the count then each cover every server, rather than leave some out.
        return f"discord-{kind}-{number}-of-{self.count}"
