"""Erasing what has been kept long enough."""

from ...core.cases import erasure
from ...core.cases.parcels import Refresh
from ...core.community import HOUR, Community
from ...core.store import cases, communities, marks, outbox
from ...core.store.transaction import Transaction
from ..desk import Desk

# How long a departed community's row waits for its cards to be blanked.
BLANKING_TIME = 6 * HOUR


async def erase_expired(desk: Desk) -> None:
    now, store = desk.clock(), desk.store
    await desk.offload(desk.pipeline.sweep, now)
    for community in await store.read(_with_work, now):
        while await store.write(erasure.erase_expired, community, now):
            pass
        await store.write(_erase_if_departed, community.id, now)
    await store.write(erasure.erase_old_records, now)
    await desk.offload(store.scrub)


def _with_work(tx: Transaction, now: float) -> list[Community]:
    return [
        community
        for community in communities.every(tx)
        if community.removed_at is not None
        or cases.erasable(tx, community.id, erasure.cutoff(community, now), 1)
    ]


def _erase_if_departed(tx: Transaction, community_id: int, now: float) -> None:
    communities.lock(tx, community_id)
    community = communities.get(tx, community_id)
    if community.removed_at is None or now < community.removed_at + erasure.KEEP_AFTER_REMOVAL:
        return
    began = float(marks.get(tx, community_id, "erasing") or 0)
    # An earlier mark is from a removal that was undone at the last moment.
    if began < community.removed_at:
        erasure.begin_erasing_community(tx, community, now)
        marks.put(tx, community_id, "erasing", str(began := now))
    if not outbox.waiting(tx, community_id, [Refresh.kind]) or now > began + BLANKING_TIME:
        communities.wipe(tx, community_id)
