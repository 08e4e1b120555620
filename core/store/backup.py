"""Backups. One is a SQLite file with the rows as they are stored, whichever database it came from."""

from collections.abc import Iterable
from pathlib import Path

from sqlalchemy import URL, Connection, MetaData, Table, insert, select

from ..errors import InputError
from .disk import new_file
from .migrations import LATEST, VERSION_TABLE, migrate, revision_of
from .upkeep import connected, existing, file_url

_BATCH = 2_000


def back_up(url: URL, path: Path) -> str:
    """Copy one moment of a database that may be in use. Returns the fingerprint of the key that it needs."""
    with existing(url) as (connection, stored):
        if connection.dialect.name == "postgresql":
            connection.execution_options(isolation_level="REPEATABLE READ")
        write_backup(connection, path)
        return stored.fingerprint


def write_backup(source: Connection, path: Path) -> None:
    try:
        if path.exists():
            raise InputError(f"{path} exists already. Choose another name.")
        with new_file(path) as draft, connected(file_url(draft)) as copy:
            # One file, which can be read from a folder that is read-only.
            copy.connection.cursor().execute("PRAGMA journal_mode=DELETE")
            with copy.begin():
                # As old as the source: a backup before an upgrade must not migrate under a running bot.
                migrate(copy, revision_of(source) or LATEST)
                tables = MetaData()
                tables.reflect(copy, only=lambda name, _: name != VERSION_TABLE)
                copy_rows(source, copy, tables.sorted_tables)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None


def copy_rows(source: Connection, target: Connection, tables: Iterable[Table]) -> None:
    for table in tables:
        with source.execute(select(table).execution_options(yield_per=_BATCH)) as found:
            for rows in found.mappings().partitions():
                target.execute(insert(table), [dict(row) for row in rows])
