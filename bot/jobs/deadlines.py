"""The quick jobs: escalation, and writing down what waits in memory."""

from ...core.cases import casework
from ...core.store import cases
from ..desk import Desk


async def keep_deadlines(desk: Desk) -> None:
    # Looking first keeps an idle bot from taking the write lock every second.
    while await desk.store.read(cases.due, desk.clock(), 1):
        await desk.store.write(casework.keep_deadlines, desk.clock())


async def save_counts(desk: Desk) -> None:
    desk.drafts.sweep()
    await desk.offload(desk.pipeline.save_counts)
