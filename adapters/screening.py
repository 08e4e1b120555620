"""Handing messages to the host so that none is lost."""

import logging
from collections.abc import Awaitable, Callable, Sequence

from ..core.chat import Message
from ..core.faults import log_fault
from .retries import insist

log = logging.getLogger(__name__)


async def screen_all(
    screen: Callable[[Sequence[Message]], Awaitable[object]], messages: Sequence[Message]
) -> None:
    """Outlast the database's failures. A message that breaks the pipeline takes no neighbour with it."""
    if not messages:
        return
    try:
        await insist("storing what was screened", lambda: screen(messages))
    except Exception as error:
        if len(messages) == 1:
            return log_fault(log, "screening a message, which is skipped", error)
        for message in messages:
            await screen_all(screen, [message])
