"""Handing messages to the host so that none is lost unnoticed."""

import logging
from collections.abc import Callable, Sequence
from contextlib import suppress

from ..core.chat import Message
from ..core.errors import StorageError
from ..core.faults import log_fault
from ..core.ports import Host, Trouble
from .retries import insist

log = logging.getLogger(__name__)


async def screen_all(
    host: Host, messages: Sequence[Message], up_to_date: Callable[[Message], Message] = lambda same: same
) -> None:
    """Outlast the database's failures. A message that breaks the pipeline takes no neighbour with it."""
    if not messages:
        return
    try:
        await insist("storing what was screened", lambda: host.screen(list(map(up_to_date, messages))))
    except Exception as error:
        if len(messages) > 1:
            for message in messages:
                await screen_all(host, [message], up_to_date)
            return
        log_fault(log, "screening a message, which is skipped", error)
        skipped = up_to_date(messages[0])
        with suppress(StorageError):
            await host.report(skipped.platform, skipped.chat, Trouble.MESSAGE_SKIPPED)
