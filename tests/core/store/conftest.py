import pytest
from nightlight.core.store.database import Store
from nightlight.core.store.engine import database_url
from nightlight.core.store.keys import KeySource

from .stories import found_community


@pytest.fixture(params=["sqlite", "postgresql"])
def url(request, tmp_path):
    given = request.getfixturevalue("postgres_url") if request.param == "postgresql" else None
    return database_url(given, tmp_path / "data")


@pytest.fixture
def source(tmp_path):
    return KeySource(tmp_path / "config" / "key")


@pytest.fixture
def open_store(url, source):
    """Each store that it opens stands for one process."""
    stores = []

    def open_one(url=url, source=source):
        stores.append(Store.open(url, source))
        return stores[-1]

    yield open_one
    for store in stores:
        store.close()


@pytest.fixture
def store(open_store):
    return open_store()


@pytest.fixture
def community(store):
    return found_community(store)
