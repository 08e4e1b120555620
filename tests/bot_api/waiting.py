"""Waiting for something to happen. The time allowed only bounds a failure."""

import asyncio
import time


def wait_for(condition, seconds=40):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return value


async def eventually(condition, seconds=40):
    """The same, for a bot that runs on the test's own event loop."""
    return await asyncio.to_thread(wait_for, condition, seconds)
