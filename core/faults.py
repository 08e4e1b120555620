"""Logging an unexpected error without leaking what it was handling."""

import logging
import traceback

from .errors import PlatformError, StorageError


def log_fault(log: logging.Logger, doing: str, error: BaseException) -> None:
    """Log the error's kind and place. Its message may quote a member, so only our own are shown."""
    if isinstance(error, PlatformError | StorageError):
        log.warning("Failed while %s: %s", doing, error)
    else:
        frames = "".join(traceback.format_tb(error.__traceback__))
        log.error("Failed while %s: %s\n%s", doing, type(error).__name__, frames)
