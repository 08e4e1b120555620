"""The open database: transactions, on the calling thread or off the event loop."""

import asyncio
import logging
import sqlite3
import threading
from collections.abc import Callable, Generator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from typing import Any, Concatenate

from sqlalchemy import URL, Connection, Engine, delete, event, func, insert, select, update
from sqlalchemy.exc import DBAPIError, SQLAlchemyError

from ..errors import ConfigError, StorageError
from . import schema
from .engine import LOCK_WAIT_SECONDS, connect, lock_number
from .keys import Keyring, KeySource, OperatorKey
from .migrations import migrate
from .transaction import Transaction

log = logging.getLogger(__name__)


DAMAGED = "Stop the bot, move the data folder aside, and run `nightlight restore` on a backup."
_OUT_OF_REACH = (
    "Check that it is reachable, writable and has room: see NIGHTLIGHT_DATA_DIR or NIGHTLIGHT_DATABASE_URL."
)


class Store:
    def __init__(self, engine: Engine, keys: Keyring) -> None:
        self.engine = engine
        self.keys = keys
        self.shared = engine.dialect.name == "postgresql"
        # SQLite's own wait for its one writer is a slow poll, so this process's writers queue here.
        self._writer = threading.Lock()
        self._threads = ThreadPoolExecutor(4, "nightlight-store")

    @classmethod
    def open(cls, url: URL, source: KeySource) -> Store:
        """Connect, migrate and unlock. A new database gets a key; one that has a key never gets another."""
        engine = connect(url)
        try:
            with storage_errors(), engine.execution_options(writes=True).begin() as connection:
                if engine.dialect.name == "postgresql":
                    connection.execute(select(func.pg_advisory_xact_lock(lock_number("migrate"))))
                migrate(connection)
                keys = unlock(connection, source)
                _pin_keyring(connection)
                return cls(engine, keys)
        except BaseException:
            engine.dispose()
            raise

    def close(self) -> None:
        self._threads.shutdown()
        self.engine.dispose()

    @contextmanager
    def reading(self) -> Generator[Transaction]:
        with storage_errors(), self.engine.connect() as connection:
            yield Transaction(connection, self.keys)

    @contextmanager
    def writing(self) -> Generator[Transaction]:
        with (
            nullcontext() if self.shared else self._queue(),
            storage_errors(),
            self.engine.connect().execution_options(writes=True) as connection,
            connection.begin(),
        ):
            yield Transaction(connection, self.keys)

    async def read[**P, T](
        self, query: Callable[Concatenate[Transaction, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        def run() -> T:
            with self.reading() as tx:
                return query(tx, *args, **kwargs)

        return await asyncio.get_running_loop().run_in_executor(self._threads, run)

    async def write[**P, T](
        self, change: Callable[Concatenate[Transaction, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        def run() -> T:
            with self.writing() as tx:
                return change(tx, *args, **kwargs)

        return await asyncio.get_running_loop().run_in_executor(self._threads, run)

    def scrub(self) -> bool:
        """Clear erased rows out of SQLite's file and log. False if a reader kept it from finishing."""
        if self.shared:
            return True
        with self._queue(), storage_errors(), self.engine.connect() as connection:
            return scrub_file(connection)

    @contextmanager
    def _queue(self) -> Generator[None]:
        if not self._writer.acquire(timeout=2 * LOCK_WAIT_SECONDS):
            raise StorageError("The database is busy.")
        try:
            yield
        finally:
            self._writer.release()


@contextmanager
def storage_errors() -> Generator[None]:
    try:
        yield
    except (SQLAlchemyError, sqlite3.Error) as error:
        # Later lines can quote the row.
        cause = str(error.orig if isinstance(error, DBAPIError) else error).partition("\n")[0]
        fix = DAMAGED if "malformed" in cause or "not a database" in cause else _OUT_OF_REACH
        raise StorageError(f"The database failed ({cause}). {fix}") from None


def scrub_file(connection: Connection) -> bool:
    # Past SQLAlchemy, which would open a transaction, and none of this can run in one.
    cursor = connection.connection.cursor()
    cursor.execute("PRAGMA user_version")
    if cursor.fetchall()[0][0]:
        cursor.execute("VACUUM")
        cursor.execute("PRAGMA user_version = 0")
    cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    return not cursor.fetchall()[0][0]


def try_writing(tx: Transaction | Connection) -> None:
    """Changes nothing, but fails where a real write would: a full disk, a held lock, a read-only server."""
    tx.execute(update(schema.keyring).values(id=1))


def unlock(connection: Connection, source: KeySource) -> Keyring:
    stored = connection.execute(select(schema.keyring)).first()
    if stored is None:
        key = source.read()
        if key is None:
            key = source.create()
            log.warning("Made the encryption key %s. Keep a copy, apart from the data.", source)
        keys = Keyring.generate()
        store_keyring(connection, keys, key)
        return keys
    if key := source.find(stored.fingerprint):
        if key != source.read():
            log.warning("The database's key is %s, not %s.", source.beside(key.fingerprint), source)
        return Keyring.unwrap(stored.wrapped, key)
    found = f"{source} holds another key" if source.read() else f"there is no key at {source}"
    raise ConfigError(
        f"The database is encrypted with the key {stored.fingerprint}, but {found}. Put that key in "
        "NIGHTLIGHT_KEY or the key file. If it is lost for good, run `nightlight key reset`."
    )


def store_keyring(connection: Connection, keys: Keyring, key: OperatorKey) -> None:
    connection.execute(delete(schema.keyring))
    row = {"id": 1, "fingerprint": key.fingerprint, "wrapped": keys.wrap(key)}
    connection.execute(insert(schema.keyring), row)


def _pin_keyring(connection: Connection) -> None:
    """The keys can change while this process is cut off. What it wrote after that could never be read."""
    pinned = connection.scalar(select(schema.keyring.c.wrapped))

    @event.listens_for(connection.engine.pool, "connect")
    def compare(fresh: Any, _: Any) -> None:
        rows = fresh.execute("SELECT wrapped FROM keyring").fetchall()
        fresh.rollback()
        if rows != [(pinned,)]:
            raise StorageError("The database was restored or its key was changed. Restart Nightlight.")
