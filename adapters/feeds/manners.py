"""What a host asks of a crawler: its robots.txt, a gap between requests, and pauses."""

import asyncio
from collections.abc import Awaitable, Callable
from time import monotonic

from protego import Protego

from .problems import FetchError, Problem

ROBOT_NAME = "Nightlight"

_ROBOTS_SECONDS = 12 * 3600
_ROBOTS_RETRY_SECONDS = 60
_ROBOTS_LENGTH = 512_000
_LONGEST_GAP = 300
# A longer pause is not waited for: the request fails, and its feed is tried when the pause is over.
_LONGEST_WAIT = 5


class Manners:
    """One host's."""

    def __init__(self, gap: float) -> None:
        self._least_gap = self._gap = gap
        self._turn = asyncio.Lock()
        self._last_request = self._paused_until = self._robots_until = float("-inf")
        self._reading_robots = asyncio.Lock()
        self._robots: Protego | Problem = Problem.NO_ROBOTS

    async def wait_turn(self) -> None:
        async with self._turn:
            while (wait := max(self._last_request + self._gap, self._paused_until) - monotonic()) > 0:
                if self._paused_until - monotonic() > _LONGEST_WAIT:
                    raise FetchError(Problem.BUSY, wait)
                await asyncio.sleep(wait)
            self._last_request = monotonic()

    def pause(self, seconds: float) -> None:
        self._paused_until = max(self._paused_until, monotonic() + seconds)

    async def check_robots(self, url: str, download: Callable[[], Awaitable[str]]) -> None:
        async with self._reading_robots:
            if monotonic() >= self._robots_until:
                self._robots = await self._read_robots(download)
                known = isinstance(self._robots, Protego)
                self._robots_until = monotonic() + (_ROBOTS_SECONDS if known else _ROBOTS_RETRY_SECONDS)
        if isinstance(self._robots, Problem):
            raise FetchError(self._robots, max(0, self._paused_until - monotonic()))
        if not self._robots.can_fetch(url, ROBOT_NAME):
            raise FetchError(Problem.ROBOTS)

    async def _read_robots(self, download: Callable[[], Awaitable[str]]) -> Protego | Problem:
        """RFC 9309: no file allows everything, and a file that cannot be reached forbids everything."""
        try:
            text = await download()
        except FetchError as error:
            if error.problem not in (Problem.GONE, Problem.REFUSED, Problem.REDIRECTS):
                return Problem.NO_ROBOTS if error.problem is Problem.SERVER_ERROR else error.problem
            text = ""
        robots = await asyncio.to_thread(Protego.parse, text[:_ROBOTS_LENGTH])
        self._gap = max(self._least_gap, min(_LONGEST_GAP, robots.crawl_delay(ROBOT_NAME) or 0))
        return robots
