"""Trying again."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

from ..core.errors import PlatformError, RateLimitedError, StorageError, UnreachableError

log = logging.getLogger(__name__)


FIRST_WAIT = 0.25
LONGEST_WAIT = 5.0
# About once a minute, at the longest wait.
LOG_EVERY = 12


class Backoff:
    """The pauses in one run of failures, which is logged at its start and then now and again."""

    def __init__(self, doing: str) -> None:
        self._doing = doing
        self.failures = 0

    async def wait(self, error: Exception) -> None:
        if self.failures % LOG_EVERY == 0:
            log.warning("Failed while %s, and trying again: %s", self._doing, error)
        pause = min(FIRST_WAIT * 2 ** min(self.failures, 10), LONGEST_WAIT)
        self.failures += 1
        await asyncio.sleep(error.seconds if isinstance(error, RateLimitedError) else pause)


async def insist[T](doing: str, attempt: Callable[[], Awaitable[T]]) -> T:
    """Outlast every failure that may pass. A caller that cannot wait for ever sets a timeout."""
    backoff = Backoff(doing)
    while True:
        try:
            return await attempt()
        except UnreachableError:
            raise
        except (PlatformError, StorageError) as error:
            await backoff.wait(error)
