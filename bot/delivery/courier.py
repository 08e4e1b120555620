"""Works through the outbox. Each address has a lane of its own, so one that hangs holds up no other."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress

from ...core.cases.parcels import Alert, Announcement, CaseCard, Letter, Notice, Refresh, Removal
from ...core.community import DAY, Community
from ...core.errors import RateLimitedError, StorageError, UnreachableError
from ...core.faults import log_fault
from ...core.store import communities, outbox
from ...core.store.outbox import Item
from ...core.store.transaction import Transaction
from ..desk import Desk
from .alerts import address_alerts
from .cards import refresh_card, send_cards
from .errand import Errand
from .letters import address_announcement, remove_message, send_letter, send_notice

log = logging.getLogger(__name__)

# Shorter than the lease, so that no second process takes a parcel that is still on its way.
ERRAND_SECONDS = outbox.LEASE_SECONDS - 5
LONGEST_RETRY_WAIT = 30.0
# Cards and their blanking are tried for ever; a letter this old is no longer news.
LETTER_LIFE = 2 * DAY
MOST_LANES = 64
# Every community's weekly report falls due at once, and must leave lanes free for alerts.
MOST_LANES_FOR_LETTERS = 32

_HANDLERS: dict[str, Callable[[Errand], Awaitable[None]]] = {
    Alert.kind: address_alerts,
    CaseCard.kind: send_cards,
    Refresh.kind: refresh_card,
    Announcement.kind: address_announcement,
    Letter.kind: send_letter,
    Removal.kind: remove_message,
    Notice.kind: send_notice,
}


class Courier:
    """Has no task while there is no work: `kick` it after a write, and every second for retries."""

    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._lanes: dict[bytes, asyncio.Task[None]] = {}
        self._resting: dict[bytes, asyncio.Event] = {}
        self._owed: dict[bytes, float] = {}
        self._survey: asyncio.Task[None] | None = None
        self._survey_again = False
        self._stopped = False

    def kick(self) -> None:
        self._survey_again = True
        if not self._stopped and (self._survey is None or self._survey.done()):
            self._survey = asyncio.create_task(self._open_lanes())

    async def drain(self) -> None:
        """Return once nothing that is due is left."""
        self.kick()
        while tasks := self._tasks():
            await asyncio.wait(tasks)

    async def stop(self, grace: float = 3.0) -> None:
        """Let what is on its way arrive, since cutting it off could send it twice."""
        self._stopped = True
        if tasks := self._tasks():
            _, late = await asyncio.wait(tasks, timeout=grace)
            for task in late:
                task.cancel()
            await asyncio.gather(*late, return_exceptions=True)

    def _tasks(self) -> list[asyncio.Task[None]]:
        return [task for task in (self._survey, *self._lanes.values()) if task and not task.done()]

    async def _open_lanes(self) -> None:
        while self._survey_again and not self._stopped:
            self._survey_again = False
            try:
                due = await self._desk.store.read(outbox.due_lanes, self._desk.clock())
            except StorageError as error:
                log_fault(log, "looking into the outbox", error)
                return
            ours: dict[bytes, list[int]] = {}
            alerting: set[bytes] = set()
            for lane, community_id, name, chat, priority in due:
                if (platform := self._desk.platforms.get(name)) and platform.holds(chat):
                    ours.setdefault(lane, []).append(community_id)
                    if priority <= outbox.Priority.CASE:
                        alerting.add(lane)
            for lane in alerting & self._resting.keys():
                self._resting[lane].set()
            for lane, community_ids in ours.items():
                most = MOST_LANES if lane in alerting else MOST_LANES_FOR_LETTERS
                if lane not in self._lanes and len(self._lanes) < most:
                    self._lanes[lane] = asyncio.create_task(self._serve(lane, community_ids))

    async def _serve(self, lane: bytes, community_ids: list[int]) -> None:
        """Run one errand and sit out the platform's pause; the next survey then sees the lane afresh."""
        try:
            leased = await self._desk.store.write(_lease, lane, community_ids, self._desk.clock())
            if leased is None:
                return
            firm, yielding = await self._run(Errand(self._desk, *leased, asyncio.timeout(ERRAND_SECONDS)))
            if not self._stopped:
                await self._rest(lane, firm, yielding + self._owed.pop(lane, 0.0))
        except StorageError as error:
            # The lease runs out by itself, and the next tick tries again.
            log_fault(log, "keeping the outbox", error)
            return
        finally:
            del self._lanes[lane]
        self.kick()

    async def _rest(self, lane: bytes, firm: float, yielding: float) -> None:
        """A card may cut in behind a letter or an edit. The lane then owes the rest of that pause."""
        if firm:
            self.kick()
            await asyncio.sleep(firm)
        if yielding <= 0:
            return
        loop = asyncio.get_running_loop()
        until = loop.time() + yielding
        self._resting[lane] = card_waits = asyncio.Event()
        self.kick()
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout_at(until):
                    await card_waits.wait()
                self._owed[lane] = until - loop.time()
        finally:
            del self._resting[lane]

    async def _run(self, errand: Errand) -> tuple[float, float]:
        """Returns the seconds for which the address must then be left alone: by all, and by all but cards."""
        first, desk = errand.items[0], self._desk

        def count(outcome: str) -> None:
            desk.meters.deliveries.labels(first.parcel.kind, outcome).inc()

        try:
            async with errand.time_limit:
                await _HANDLERS[first.parcel.kind](errand)
            count("done")
        except UnreachableError:
            count("refused")
            await errand.finish()
        except RateLimitedError as error:
            count("slowed")
            await desk.store.write(outbox.postpone, errand.items, desk.clock() + error.seconds)
            return error.seconds, 0.0
        except Exception as error:
            count("failed")
            log_fault(log, f"delivering a parcel of the kind {first.parcel.kind}", error)
            if (
                isinstance(first.parcel, Letter | Announcement)
                and desk.clock() - first.created_at > LETTER_LIFE
            ):
                await errand.finish()
            else:
                wait = min(0.5 * 2 ** min(first.attempts, 10), LONGEST_RETRY_WAIT)
                await desk.store.write(outbox.postpone, errand.items, desk.clock() + wait)
        if not isinstance(first.parcel, CaseCard | Letter | Refresh):
            return 0.0, 0.0
        pace = errand.platform.pace(first.parcel.to)
        return (pace, 0.0) if isinstance(first.parcel, CaseCard) else (0.0, pace)


def _lease(
    tx: Transaction, lane: bytes, community_ids: list[int], now: float
) -> tuple[Community, list[Item]] | None:
    items = outbox.lease(tx, lane, community_ids, now)
    return (communities.get(tx, items[0].community_id), items) if items else None
