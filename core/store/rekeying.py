"""Changing the key: rotating it, and starting over when it is lost."""

from dataclasses import replace

from cryptography.exceptions import InvalidTag
from sqlalchemy import URL, Column, Connection, LargeBinary, bindparam, delete, select, tuple_, update

from ..cases.parcels import Announcement, Audience
from ..errors import ConfigError, StorageError
from . import communities, outbox, schema
from .database import store_keyring, unlock
from .keys import Keyring, KeySource, OperatorKey
from .migrations import migrate
from .transaction import Transaction
from .upkeep import announce_loss, compact, existing

_BATCH = 2_000


def rotate(url: URL, source: KeySource, new: OperatorKey) -> str:
    """Encrypt everything anew under `new`. Returns the fingerprint that the database had."""
    with existing(url, alone=True) as (connection, stored):
        with connection.begin():
            migrate(connection)
            # An earlier run may have been cut short after its commit.
            again = stored.fingerprint == new.fingerprint
            keys = Keyring.unwrap(stored.wrapped, new) if again else unlock(connection, source)
        with source.changing_to(new), connection.begin():
            Transaction(connection, reseal(connection, keys, new)).note_erasure()
        compact(connection)
        return stored.fingerprint


def reset(url: URL, source: KeySource, now: float) -> int:
    """Drop all that needed the lost key. Returns the number of communities that will be told."""
    with existing(url, alone=True) as (connection, stored):
        if source.find(stored.fingerprint):
            raise ConfigError(
                f"The key is not lost: {source} opens the database. "
                "To replace it, run `nightlight key rotate`."
            )
        key, keys = source.read() or source.create(), Keyring.generate()
        with connection.begin():
            migrate(connection)
            for table in reversed(schema.metadata.sorted_tables):
                # Bytes are always something encrypted or a keyed hash.
                if any(isinstance(column.type, LargeBinary) for column in table.c):
                    connection.execute(delete(table))
            store_keyring(connection, keys, key)
            tx = Transaction(connection, keys)
            tx.note_erasure()
            told = announce_loss(tx, "reset", now)
            for community in told:
                communities.change(tx, community.id, lambda old: replace(old, announced=None))
                outbox.add(tx, community.id, Announcement(Audience.ADMINS, "trouble.key_reset"), now)
        compact(connection)
        return len(told)


def reseal(connection: Connection, old: Keyring, key: OperatorKey) -> Keyring:
    """Move every sealed column to a new data key, so that the old key and an old backup open nothing new."""
    new = Keyring(Keyring.generate().data_key, old.hash_key)
    for table in schema.metadata.sorted_tables:
        for column in table.c:
            if column.name.startswith("sealed"):
                _reseal_column(connection, column, old, new)
    store_keyring(connection, new, key)
    return new


def _reseal_column(connection: Connection, column: Column[bytes], old: Keyring, new: Keyring) -> None:
    ids = list(column.table.primary_key)
    names = [f"old_{one.name}" for one in ids]
    first = select(column, *ids).where(column.is_not(None)).order_by(*ids).limit(_BATCH)
    change = update(column.table).where(
        *(one == bindparam(name) for one, name in zip(ids, names, strict=True))
    )
    page = first
    while rows := connection.execute(page).all():
        try:
            values = [
                {column.name: new.encrypt(old.decrypt(sealed)), **dict(zip(names, row, strict=True))}
                for sealed, *row in rows
            ]
        except InvalidTag:
            raise StorageError(
                f"A row of the table {column.table.name} is damaged, so nothing was changed. "
                "Restore an earlier backup."
            ) from None
        connection.execute(change, values)
        page = first.where(tuple_(*ids) > tuple(rows[-1][1:]))
