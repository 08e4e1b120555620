"""Staying under a rate limit."""

import asyncio
import time
from collections import deque


class Turnstile:
    """Lets through so many a second, in order of arrival."""

    def __init__(self, a_second: int) -> None:
        self._passed: deque[float] = deque(maxlen=a_second)
        self._queue = asyncio.Lock()

    async def wait(self) -> None:
        async with self._queue:
            if len(self._passed) == self._passed.maxlen:
                await asyncio.sleep(self._passed[0] + 1 - time.monotonic())
            self._passed.append(time.monotonic())
