"""Ticking the jobs on a scheduler of our own, which leaves a host bot's alone."""

import asyncio
import logging
from collections.abc import Callable, Sequence
from datetime import UTC, datetime, timedelta

from apscheduler.executors.asyncio import AsyncIOExecutor
from apscheduler.schedulers.asyncio import AsyncIOScheduler

from ..core.faults import log_fault
from .desk import Desk
from .jobs import Job

log = logging.getLogger(__name__)


class Schedule:
    def __init__(self, desk: Desk, jobs: Sequence[Job], after_each: Callable[[], None]) -> None:
        self._desk = desk
        self._jobs = jobs
        self._after_each = after_each
        self._running: dict[Job, asyncio.Task[None]] = {}
        self._scheduler = AsyncIOScheduler(timezone=UTC, executors={"nightlight": AsyncIOExecutor()})

    def start(self) -> None:
        # It would log two lines a second.
        logging.getLogger("apscheduler.executors.nightlight").setLevel(logging.WARNING)
        for job in self._jobs:
            self._scheduler.add_job(
                self._tick,
                "interval",
                [job],
                seconds=job.seconds,
                next_run_time=datetime.now(UTC) + timedelta(seconds=job.first),
                executor="nightlight",
                misfire_grace_time=None,
                coalesce=True,
            )
        self._scheduler.start()

    async def run_all(self) -> None:
        """Run each job once, now. Unlike a tick, this lets errors through."""
        for job in self._jobs:
            await job.run(self._desk)

    async def stop(self) -> None:
        if self._scheduler.running:
            self._scheduler.shutdown(wait=False)
            # The scheduler shuts down on the loop's next turn.
            await asyncio.sleep(0)
        for task in self._running.values():
            task.cancel()
        await asyncio.gather(*self._running.values(), return_exceptions=True)

    async def _tick(self, job: Job) -> None:
        if job not in self._running or self._running[job].done():
            self._running[job] = asyncio.create_task(self._run(job))

    async def _run(self, job: Job) -> None:
        try:
            await job.run(self._desk)
        except Exception as error:
            log_fault(log, f"running the job {job.run.__name__}", error)
        self._after_each()
