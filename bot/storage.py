"""Opening the store that the operator's settings describe."""

from pydantic import SecretStr
from sqlalchemy import URL

from ..core.errors import ConfigError
from ..core.store.database import Store
from ..core.store.engine import database_url
from ..core.store.keys import KeySource, OperatorKey
from .settings import Settings


def url_of(settings: Settings) -> URL:
    given = settings.database_url
    return database_url(given.get_secret_value() if given else None, settings.data_dir.expanduser())


def key_source_of(settings: Settings) -> KeySource:
    file = settings.key_file.expanduser()
    if settings.key is None and file.resolve().is_relative_to(settings.data_dir.expanduser().resolve()):
        raise ConfigError(
            f"The key file {file} would lie in the data folder, so a copy of that folder could be read. "
            "Point NIGHTLIGHT_KEY_FILE or NIGHTLIGHT_DATA_DIR elsewhere, or set NIGHTLIGHT_KEY."
        )
    return KeySource(file, settings.key.get_secret_value() if settings.key else None)


def key_from(setting: SecretStr | None, name: str) -> OperatorKey | None:
    return OperatorKey.parse(setting.get_secret_value(), name) if setting else None


def open_store(settings: Settings) -> Store:
    return Store.open(url_of(settings), key_source_of(settings))
