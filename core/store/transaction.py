"""One transaction, with the keys that its queries need."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import Connection, CursorResult, Executable, Table
from sqlalchemy.dialects import postgresql, sqlite

from .keys import Keyring


@dataclass(frozen=True)
class Transaction:
    connection: Connection
    keys: Keyring

    def execute(
        self, statement: Executable, values: Mapping[str, Any] | Sequence[Mapping[str, Any]] | None = None
    ) -> CursorResult[*tuple[Any, ...]]:
        return self.connection.execute(statement, values)

    def insert(self, table: Table) -> postgresql.Insert | sqlite.Insert:
        """An INSERT that can say what to do on a conflict."""
        return (sqlite if self.connection.dialect.name == "sqlite" else postgresql).insert(table)

    def put(self, table: Table, **values: Any) -> None:
        """Insert a row, or replace the one with the same primary key."""
        statement = self.insert(table).values(values)
        self.execute(statement.on_conflict_do_update(index_elements=list(table.primary_key), set_=values))

    def note_erasure(self) -> None:
        """Have the next scrub rewrite SQLite's file: `secure_delete` misses the copies of rows that moved."""
        if self.connection.dialect.name == "sqlite":
            self.connection.exec_driver_sql("PRAGMA user_version = 1")

    def seal(self, value: object) -> bytes:
        """Encrypt dataclasses and plain values."""
        # Half a surrogate pair, which a platform's JSON can carry, becomes "?" and blocks nothing.
        plain = json.dumps(value, default=asdict, ensure_ascii=False).encode(errors="replace")
        return self.keys.encrypt(plain)

    def unseal[T](self, sealed: bytes, shape: TypeAdapter[T]) -> T:
        return shape.validate_json(self.keys.decrypt(sealed))

    def member(self, platform: str, user_id: str) -> bytes:
        """The keyed hash by which a person's rows are found."""
        return self.keys.hash("member", platform, user_id)
