"""Alembic migrations, applied when the store opens. Revisions are numbered from 1, one a file."""

from pathlib import Path

from sqlalchemy import Connection, inspect, text

from ...errors import ConfigError

# The database may be shared with a host bot that has migrations of its own.
VERSION_TABLE = "nightlight_version"

_FOLDER = Path(__file__).parent
LATEST = str(len(list(_FOLDER.glob("versions/v*.py"))))


def revision_of(connection: Connection) -> str | None:
    if not inspect(connection).has_table(VERSION_TABLE):
        return None
    return connection.scalar(text(f"SELECT version_num FROM {VERSION_TABLE}"))


def migrate(connection: Connection, revision: str = LATEST) -> None:
    # Alembic takes 8 MB for good, and most starts have no use for it.
    if revision_of(connection) == revision:
        return
    from alembic import command
    from alembic.config import Config
    from alembic.util import CommandError

    config = Config(attributes={"connection": connection, "version_table": VERSION_TABLE})
    config.set_main_option("script_location", str(_FOLDER).replace("%", "%%"))
    try:
        command.upgrade(config, revision)
    except CommandError:
        raise ConfigError("The database was written by a newer Nightlight. Upgrade this one.") from None
