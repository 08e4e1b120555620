"""Which process does a task that only one may do, such as polling Telegram."""

import threading

from filelock import BaseFileLock, FileLock, Timeout
from sqlalchemy import Connection, func, select, true

from ..errors import StorageError
from .database import Store, storage_errors
from .engine import lock_number


class Leadership:
    """Advisory locks on PostgreSQL and file locks beside SQLite. Both end with the process."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._guard = threading.Lock()
        self._session: Connection | None = None
        self._held: set[str] = set()
        self._files: dict[str, BaseFileLock] = {}

    def lead(self, task: str) -> bool:
        """Take the lead if it is free, or confirm that it is still ours."""
        with self._guard:
            return self._lead_by_session(task) if self._store.shared else self._lead_by_file(task)

    def give_up(self, task: str) -> None:
        """Let another process take one task, if it is ours."""
        with self._guard:
            if task in self._files:
                self._files.pop(task).release(force=True)
            elif task in self._held and self._session is not None:
                self._held.remove(task)
                try:
                    with storage_errors():
                        self._session.scalar(select(func.pg_advisory_unlock(lock_number(task))))
                except StorageError:
                    self._end_session()
                    raise

    def resign(self) -> None:
        with self._guard:
            for lock in self._files.values():
                lock.release(force=True)
            self._end_session()

    def _lead_by_file(self, task: str) -> bool:
        path = f"{self._store.engine.url.database}.{task}.lock"
        lock = self._files.setdefault(task, FileLock(path, thread_local=False, mode=0o600))
        try:
            return lock.is_locked or bool(lock.acquire(blocking=False))
        except Timeout:
            return False
        except OSError as error:
            raise StorageError(f"Cannot make a lock file beside the database: {error.strerror}.") from None

    def _lead_by_session(self, task: str) -> bool:
        try:
            with storage_errors():
                if self._session is None:
                    self._session = self._store.engine.connect().execution_options(
                        isolation_level="AUTOCOMMIT"
                    )
                # A lock lives as long as its session, so any answer confirms the ones that are held.
                held = task in self._held
                if self._session.scalar(
                    select(true() if held else func.pg_try_advisory_lock(lock_number(task)))
                ):
                    self._held.add(task)
        except StorageError:
            self._end_session()
            raise
        return task in self._held

    def _end_session(self) -> None:
        if self._session is not None:
            self._session.invalidate()
            self._session.close()
        self._session = None
        self._held.clear()
