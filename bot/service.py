"""Nightlight put together: the host that every adapter and plugin talks to."""

import asyncio
import logging
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from ..core.cases.parcels import Notice, Removal
from ..core.chat import Address, Invocation, Message, Reply
from ..core.command import MenuEntry
from ..core.community import MINUTE, Community, Room
from ..core.detect.detector import Detector
from ..core.errors import StorageError
from ..core.faults import log_fault
from ..core.ports import Platform, Trouble
from ..core.screening.pipeline import Screening
from ..core.store import communities, marks, outbox
from ..core.store.transaction import Transaction
from .commands.catalogue import COMMANDS
from .delivery.cards import keep_copy
from .delivery.courier import Courier
from .desk import Desk
from .detection import detector_of
from .jobs import JOBS
from .router import Router
from .schedule import Schedule
from .selfcheck import SelfChecks
from .settings import Settings
from .storage import open_store

log = logging.getLogger(__name__)

SECRET_LIFE = 2 * MINUTE


class Service:
    """Open it, attach the platforms, start it on the event loop, and stop it at the end."""

    def __init__(self, desk: Desk) -> None:
        self.desk = desk
        self._router = Router(desk, COMMANDS)
        self._courier = Courier(desk)
        self._selfchecks = SelfChecks(desk)
        self._schedule = Schedule(desk, JOBS, self._after_job)

    @classmethod
    def open(
        cls, settings: Settings, detector: Detector | None = None, clock: Callable[[], float] = time.time
    ) -> Service:
        """Open the database and load the detector. This blocks for a few seconds."""
        store = open_store(settings)
        try:
            detector = detector or detector_of(settings)
        except BaseException:
            store.close()
            raise
        return cls(Desk(settings, store, detector, clock))

    def attach(self, platform: Platform) -> None:
        self.desk.platforms[platform.name] = platform

    def start(self) -> None:
        self._schedule.start()

    async def take_over(self, platform: str) -> None:
        """Send at once what a dead process left half sent in the communities that this one now holds."""
        ours = [
            one.id for one in await self.desk.store.read(communities.every, platform) if self.desk.holds(one)
        ]
        await self.desk.store.write(outbox.release_leases, ours, self.desk.clock())
        self._courier.kick()

    async def settle(self, *, jobs: bool = False) -> None:
        """Return once everything that is due has been sent, after running each job if asked to."""
        if jobs:
            await self._schedule.run_all()
            await self.desk.outreach.idle()
        await asyncio.gather(self._courier.drain(), *self._selfchecks.sending)

    async def stop_sending(self) -> None:
        """Finish what is on its way while the platforms are still connected. The rest stays in the outbox."""
        await self._schedule.stop()
        await self.desk.outreach.stop()
        await self._courier.stop()
        for task in self._selfchecks.sending:
            task.cancel()

    async def stop(self) -> None:
        await self.stop_sending()
        try:
            await self.desk.offload(self.desk.pipeline.save_counts)
        except StorageError as error:
            log_fault(log, "saving the last counts", error)
        await asyncio.to_thread(self.desk.close)

    @property
    def menu(self) -> Sequence[MenuEntry]:
        return self._router.menu

    async def screen(self, messages: Sequence[Message]) -> Screening:
        began = time.perf_counter()
        screening = await self.desk.offload(self.desk.pipeline.screen, messages, self.desk.clock())
        self.desk.meters.screened(len(messages), screening, time.perf_counter() - began)
        for community in screening.failed:
            await self.desk.report(community, Trouble.DETECTOR_FAILED)
        if screening.filed or screening.failed:
            self._courier.kick()
        self._selfchecks.answer(screening)
        return screening

    async def invoke(self, invocation: Invocation) -> Reply:
        reply = await self._router.invoke(invocation)
        self._courier.kick()
        return reply

    async def answered(self, reply: Reply, to: Address, message_id: str) -> None:
        now = self.desk.clock()
        if reply.secret and reply.community_id:
            await self.desk.store.write(
                outbox.add, reply.community_id, Removal(to, message_id), now + SECRET_LIFE
            )
        elif reply.case:
            await self.desk.store.write(keep_copy, reply.case, to, message_id, now)

    async def communities(self, platform: str) -> Sequence[Community]:
        known = await self.desk.store.read(communities.every, platform)
        return [community for community in known if community.is_set_up and community.removed_at is None]

    async def moved(self, platform: str, old_chat: str, new_chat: str) -> None:
        await self.desk.store.write(_move, platform, old_chat, new_chat, self.desk.clock())
        self._courier.kick()

    async def set_present(self, platform: str, chat: str, present: bool) -> None:
        if community := await self.desk.store.read(communities.find, platform, chat):
            await self.desk.set_present(community, present)
            self._courier.kick()

    async def report(self, platform: str, chat: str, trouble: Trouble, detail: str = "") -> None:
        community = await self.desk.store.read(communities.find, platform, chat)
        if community and community.is_set_up:
            await self.desk.report(community, trouble, detail)
            self._courier.kick()

    async def cursors(self, platform: str, chat: str) -> Mapping[str, str]:
        community = await self.desk.store.read(communities.find, platform, chat)
        return await self.desk.store.read(marks.under, community.id, "cursor:") if community else {}

    async def save_cursors(self, platform: str, chat: str, cursors: Mapping[str, str]) -> None:
        await self.desk.store.write(_save_cursors, platform, chat, cursors)

    async def lead(self, task: str) -> bool:
        return await self.desk.offload(self.desk.leadership.lead, task)

    async def give_up(self, task: str) -> None:
        await self.desk.offload(self.desk.leadership.give_up, task)

    def _after_job(self) -> None:
        self._selfchecks.sweep(self.desk.clock())
        self._courier.kick()


def _save_cursors(tx: Transaction, platform: str, chat: str, cursors: Mapping[str, str]) -> None:
    community = communities.find(tx, platform, chat)
    if community and community.is_set_up:
        for channel, position in cursors.items():
            marks.put(tx, community.id, f"cursor:{channel}", position)


def _move(tx: Transaction, platform: str, old_chat: str, new_chat: str, now: float) -> None:
    community = communities.find(tx, platform, old_chat)
    if community and not communities.find(tx, platform, new_chat):
        communities.change(
            tx, community.id, lambda old: replace(old, chat=new_chat, notice_id=None, removed_at=None)
        )
        if community.is_set_up:
            # The pinned notice stays behind in the old chat.
            outbox.add(tx, community.id, Notice(), now)
    for served in communities.with_room(tx, platform, old_chat):
        communities.change_policy(tx, served.id, lambda old: replace(old, room=Room(new_chat)))
