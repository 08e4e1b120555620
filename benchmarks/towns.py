"""What the benchmarks of the real process share."""

import io
import logging
import sys
from collections.abc import Generator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from tests.bot_api import BotApiServer
from tests.reliability.town import Town


@contextmanager
def new_town(groups: int, **options: Any) -> Generator[Town]:
    """A bot prints its log when it ends, which only a failing test wants to see."""
    logging.getLogger("nightlight").setLevel(logging.ERROR)
    with BotApiServer() as server, TemporaryDirectory() as folder, redirect_stdout(io.StringIO()):
        yield Town(server, Path(folder), groups, **options)


def say(*lines: object) -> None:
    print(*lines, sep="\n  ", file=sys.__stdout__, flush=True)
