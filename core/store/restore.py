"""Putting a backup in the place of a database, in one transaction."""

import sqlite3
import tempfile
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from cryptography.exceptions import InvalidTag
from sqlalchemy import URL, Connection, delete, func, select, text

from ..errors import ConfigError, InputError
from . import communities, schema
from .backup import copy_rows, write_backup
from .keys import Keyring, KeySource, OperatorKey
from .migrations import migrate
from .rekeying import reseal
from .transaction import Transaction
from .upkeep import announce_loss, compact, connected, describe, file_url, stored_keyring

# Cards sent after the backup still have buttons, and their numbers must never come to mean newer cases.
NUMBER_GAP = 10_000


@dataclass(frozen=True)
class Restored:
    communities: int
    # Whether there was data, which is now in the backup `aside`.
    replaced: bool


def restore(
    path: Path, url: URL, source: KeySource, now: float, aside: Path | None, backup_key: OperatorKey | None
) -> Restored:
    """Data that is in the way is backed up to `aside` first; with no `aside`, it is refused."""
    with (
        tempfile.TemporaryDirectory() as folder,
        connected(file_url(_checked_copy(path, Path(folder) / "copy"))) as copy,
    ):
        old = _open_backup(copy, path, source, backup_key)
        with connected(url, alone=True) as target:
            with target.begin():
                replaced = _set_aside(target, url, aside)
                migrate(target)
                tx = Transaction(copy, reseal(copy, old, source.read() or source.create()))
                _keep_opt_outs(target, source, tx)
                announce_loss(tx, "restore", now)
                _replace_rows(copy, target)
                Transaction(target, tx.keys).note_erasure()
            compact(target)
        return Restored(sum(community.is_set_up for community in communities.every(tx)), replaced)


def _checked_copy(path: Path, copy: Path) -> Path:
    """The backup itself is never written to."""
    if not path.is_file():
        raise InputError(f"There is no file {path}.")
    try:
        with (
            closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as original,
            closing(sqlite3.connect(copy)) as duplicate,
        ):
            original.backup(duplicate)
            if duplicate.execute("PRAGMA integrity_check").fetchall() == [("ok",)]:
                return copy
            cause = "it is damaged"
    except sqlite3.Error as error:
        cause = str(error)
    raise InputError(f"Cannot restore from {path}: {cause}. Use a file made by `nightlight backup`.")


def _open_backup(copy: Connection, path: Path, source: KeySource, given: OperatorKey | None) -> Keyring:
    stored = stored_keyring(copy)
    if stored is None:
        raise InputError(f"{path} is not a Nightlight backup. Use a file made by `nightlight backup`.")
    key = given if given and given.fingerprint == stored.fingerprint else source.find(stored.fingerprint)
    if key is None:
        raise ConfigError(
            f"The backup is encrypted with the key {stored.fingerprint}, which is not in {source}. "
            "Put that key in NIGHTLIGHT_BACKUP_KEY."
        )
    migrate(copy)
    try:
        return Keyring.unwrap(stored.wrapped, key)
    except InvalidTag:
        raise InputError(f"{path} is damaged. Use an earlier backup.") from None


def _set_aside(target: Connection, url: URL, aside: Path | None) -> bool:
    if not stored_keyring(target) or not target.scalar(select(func.count()).select_from(schema.communities)):
        return False
    if aside is None:
        raise InputError(
            f"{describe(url)} already holds data. "
            "Add --replace to back that up and put the backup in its place."
        )
    aside.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    write_backup(target, aside)
    return True


def _keep_opt_outs(target: Connection, source: KeySource, backup: Transaction) -> None:
    """Those who opted out since the backup stay out, where their hashes still mean the same."""
    stored = stored_keyring(target)
    key = source.find(stored.fingerprint) if stored else None
    if not stored or not key or Keyring.unwrap(stored.wrapped, key).hash_key != backup.keys.hash_key:
        return
    known = {(one.platform, one.chat): one.id for one in communities.every(backup)}
    chats = schema.communities.c
    query = select(schema.preferences, chats.platform, chats.chat).join(schema.communities)
    for row in target.execute(query.where(schema.preferences.c.opted_out)).mappings():
        if community_id := known.get((row["platform"], row["chat"])):
            choices = {name: row[name] for name in schema.preferences.c.keys()}  # noqa: SIM118
            backup.put(schema.preferences, **choices | {"community_id": community_id})


def _replace_rows(copy: Connection, target: Connection) -> None:
    tables = schema.metadata.sorted_tables
    highest = {
        column: max(side.scalar(select(func.max(column))) or 0 for side in (copy, target))
        for table in tables
        if (column := table.autoincrement_column) is not None
    }
    for table in reversed(tables):
        target.execute(delete(table))
    copy_rows(copy, target, tables)
    for column, last in highest.items():
        never_reused = column.table.dialect_options["sqlite"]["autoincrement"]
        values = {"name": column.table.name, "last": last + NUMBER_GAP * never_reused}
        if target.dialect.name == "postgresql":
            target.execute(
                text("SELECT setval(pg_get_serial_sequence(:name, 'id'), :last + 1, false)"), values
            )
        elif never_reused:
            target.execute(text("DELETE FROM sqlite_sequence WHERE name = :name"), values)
            target.execute(text("INSERT INTO sqlite_sequence VALUES (:name, :last)"), values)
