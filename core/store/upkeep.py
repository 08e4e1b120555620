"""What backups, restores and changes of key have in common."""

from collections.abc import Generator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import URL, Connection, Row, inspect, select

from ..cases.parcels import Notice
from ..community import Community
from ..errors import ConfigError
from . import communities, marks, outbox, schema
from .database import scrub_file, storage_errors
from .engine import connect
from .transaction import Transaction


def file_url(path: Path) -> URL:
    return URL.create("sqlite", database=str(path))


def describe(url: URL) -> str:
    """Where a database is, without its password."""
    if url.get_backend_name() == "sqlite":
        return str(url.database)
    return f"PostgreSQL database {url.database} on {url.host or 'this machine'}"


@contextmanager
def connected(url: URL, *, alone: bool = False) -> Generator[Connection]:
    """One connection, with no migration and no key. `alone` is refused while a bot has the database open."""
    engine = connect(url, alone=alone)
    try:
        with storage_errors(), engine.connect() as connection:
            yield connection
    finally:
        engine.dispose()


def is_absent(url: URL) -> bool:
    """Connecting to SQLite would make the file."""
    return url.get_backend_name() == "sqlite" and not Path(url.database or "").exists()


def stored_keyring(connection: Connection) -> Row[int, str, bytes] | None:
    """None where Nightlight has never run."""
    if not inspect(connection).has_table(schema.keyring.name):
        return None
    return connection.execute(select(schema.keyring)).first()


@contextmanager
def existing(url: URL, *, alone: bool = False) -> Generator[tuple[Connection, Row[int, str, bytes]]]:
    """A database that Nightlight has run on, and its keyring."""
    if not is_absent(url):
        with connected(url, alone=alone) as connection:
            if stored := stored_keyring(connection):
                connection.rollback()
                yield connection, stored
                return
    raise ConfigError(
        f"There is no Nightlight data in {describe(url)}. "
        "Use the same NIGHTLIGHT_DATA_DIR or NIGHTLIGHT_DATABASE_URL as the bot."
    )


def compact(connection: Connection) -> None:
    """After a noted erasure, rewrite the tables, so that nothing old lingers in their files."""
    if connection.dialect.name == "sqlite":
        scrub_file(connection)
    else:
        names = ", ".join(schema.metadata.tables)
        connection.execution_options(isolation_level="AUTOCOMMIT").exec_driver_sql(f"VACUUM FULL {names}")


def announce_loss(tx: Transaction, cause: str, now: float) -> list[Community]:
    """Have the notice posted again, saying that members' choices were lost. Returns where."""
    told = [community for community in communities.every(tx) if community.notice_id or community.announced]
    for community in told:
        marks.put(tx, community.id, marks.LOSS, f"{cause} {now}")
        outbox.add(tx, community.id, Notice(), now)
    return told
