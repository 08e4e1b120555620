"""Connecting to SQLite or PostgreSQL."""

import sqlite3
import zlib
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError

from ..errors import ConfigError

LOCK_WAIT_SECONDS = 5
ALONE_WAIT_SECONDS = 1

_IN_USE = "The database is in use. Stop every Nightlight process that has it open, then try again."


def database_url(given: str | None, data_dir: Path) -> URL:
    if given is None:
        return URL.create("sqlite", database=str(data_dir / "nightlight.db"))
    try:
        url = make_url(given)
    except ArgumentError, ValueError:
        url = URL.create("unknown")
    if url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() == "sqlite" and url.database not in (None, "", ":memory:"):
        return url.set(drivername="sqlite")
    raise ConfigError(
        "NIGHTLIGHT_DATABASE_URL must look like postgresql://user:password@host/name or sqlite:///file.db."
    )


def connect(url: URL, *, alone: bool = False) -> Engine:
    """With `alone`, a connection is had only while there is no other, and keeps all others out."""
    return (_connect_sqlite if url.get_backend_name() == "sqlite" else _connect_postgres)(url, alone)


def lock_number(name: str) -> int:
    """The number of one of Nightlight's advisory locks."""
    return (0x4E4C << 32) | zlib.crc32(name.encode())


def _connect_sqlite(url: URL, alone: bool) -> Engine:
    file = Path(url.database or "")
    try:
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        # Closing a second handle would drop this process's locks on a database that is already open.
        if not file.exists():
            file.touch(mode=0o600)
    except OSError as error:
        raise ConfigError(
            f"Cannot write to {file.parent}: {error.strerror}. Set NIGHTLIGHT_DATA_DIR to a writable folder."
        ) from None
    wait = ALONE_WAIT_SECONDS if alone else LOCK_WAIT_SECONDS
    engine = create_engine(url, hide_parameters=True, connect_args={"timeout": wait})

    @event.listens_for(engine, "connect")
    def prepare(connection: sqlite3.Connection, _: Any) -> None:
        connection.isolation_level = None
        if alone:
            _lock_file(connection)
        for pragma in ("journal_mode=WAL", "synchronous=FULL", "secure_delete=ON", "foreign_keys=ON"):
            connection.execute(f"PRAGMA {pragma}")

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        # A transaction that starts by reading cannot wait for the write lock later; it would fail at once.
        writes = connection.get_execution_options().get("writes")
        connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")

    return engine


def _lock_file(connection: sqlite3.Connection) -> None:
    """In WAL mode even an idle connection holds a shared lock, so this fails while there is one."""
    try:
        connection.executescript("PRAGMA locking_mode=EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT")
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            raise ConfigError(_IN_USE) from None
        raise


def _connect_postgres(url: URL, alone: bool) -> Engine:
    # Both ends notice a vanished machine within about 20 s, which is what frees its advisory locks.
    server = (
        f"-c lock_timeout={ALONE_WAIT_SECONDS if alone else LOCK_WAIT_SECONDS}s "
        "-c idle_in_transaction_session_timeout=60s "
        "-c tcp_keepalives_idle=10 -c tcp_keepalives_interval=3 -c tcp_keepalives_count=3"
    )
    client = {
        "connect_timeout": 5,
        "keepalives_idle": 10,
        "keepalives_interval": 3,
        "keepalives_count": 3,
        "tcp_user_timeout": 20_000,
        "options": f"{server} {url.query.get('options', '')}",
    }
    try:
        engine = create_engine(url, hide_parameters=True, pool_pre_ping=True, connect_args=client)
    except ImportError:
        raise ConfigError(
            "PostgreSQL needs its driver: install Nightlight with the `postgres` extra."
        ) from None

    @event.listens_for(engine, "connect")
    def take_a_seat(connection: Any, _: Any) -> None:
        try:
            connection.execute(
                f"SELECT pg_advisory_lock{'' if alone else '_shared'}({lock_number('in use')})"
            )
        except engine.dialect.loaded_dbapi.errors.LockNotAvailable:
            if alone:
                raise ConfigError(_IN_USE) from None
            raise
        connection.commit()

    return engine
