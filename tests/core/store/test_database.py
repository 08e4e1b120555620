"""Opening the store: its schema, its key, and how it fails."""

import base64

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from nightlight.core.errors import ConfigError, StorageError
from nightlight.core.store import cases, communities, schema
from nightlight.core.store.database import Store
from nightlight.core.store.engine import database_url
from nightlight.core.store.keys import KeySource, OperatorKey
from nightlight.core.store.migrations import migrate
from nightlight.core.store.upkeep import connected
from sqlalchemy import insert, text

from tests.postgres import free_port

from .stories import MEMBER, MODERATOR, NOW, OPTED_OUT, WORDS, at_once, contents, fill, flag, on_disk


def differences(store):
    with store.reading() as tx:
        context = MigrationContext.configure(tx.connection, opts={"version_table": "nightlight_version"})
        return compare_metadata(context, schema.metadata)


def test_the_migrations_build_the_schema_from_any_earlier_one(url, open_store):
    with connected(url) as connection, connection.begin():
        migrate(connection, "1")
    assert differences(open_store()) == []


def test_a_database_from_a_newer_version_is_left_alone(store, open_store):
    with store.writing() as tx:
        tx.execute(text("UPDATE nightlight_version SET version_num = '999'"))
    with pytest.raises(ConfigError, match="newer Nightlight"):
        open_store()


def test_nothing_about_a_person_can_be_read_from_the_disk(url, store, community, request):
    fill(store, community)
    assert all(contents(store).values()), "the story must put a row into every table"
    raw = on_disk(url, request)
    assert b"The garden" in raw
    for secret in (
        WORDS[:12],
        MEMBER.name,
        MEMBER.id,
        MODERATOR.name,
        MODERATOR.id,
        OPTED_OUT,
        "blog.example",
    ):
        assert secret.encode() not in raw


def test_the_key_is_made_once_and_for_its_owner_only(store, source, open_store):
    assert source.file.stat().st_mode & 0o777 == 0o600
    assert list(source.file.parent.iterdir()) == [source.file]
    assert open_store().keys.data_key == store.keys.data_key


def test_processes_that_start_together_agree_on_one_key(open_store):
    assert len({store.keys.data_key for store in at_once(lambda _: open_store(), range(3))}) == 1


def test_a_missing_or_wrong_key_is_named_and_never_replaced(store, source, open_store):
    fingerprint = source.read().fingerprint
    source.file.unlink()
    with pytest.raises(ConfigError, match=f"key {fingerprint}, but there is no key .* key reset"):
        open_store()
    assert not source.file.exists()
    with pytest.raises(ConfigError, match="NIGHTLIGHT_KEY holds another key"):
        open_store(source=KeySource(source.file, OperatorKey.generate().text))


def test_a_key_is_read_as_people_paste_and_save_it(source):
    key = OperatorKey(bytes([251, 255] * 16))
    source.file.parent.mkdir()
    for saved in (key.text, key.text.rstrip("="), f"\ufeff{base64.b64encode(key.secret).decode()}\r\n"):
        source.file.write_text(saved, "utf-8")
        assert source.read() == key
    for bad in ("hunter2", key.text[:-6], "钥匙"):
        with pytest.raises(ConfigError, match="not a Nightlight key") as refusal:
            KeySource(source.file, bad).read()
        assert bad not in str(refusal.value)


def test_a_failed_transaction_stores_nothing_and_its_error_quotes_no_row(store, community):
    row = {"community_id": community.id, "name": "private words", "value": "private words"}
    with pytest.raises(StorageError) as failure, store.writing() as tx:
        flag(tx, community)
        tx.execute(insert(schema.marks), [row, row])
    assert "private" not in str(failure.value)
    assert contents(store)["cases"] == contents(store)["outbox"] == []


def test_a_case_is_found_only_through_its_own_community(store, community):
    with store.writing() as tx:
        case = flag(tx, community)
        other = communities.ensure(tx, "console", "orchard", "The orchard", community.policy)
        assert cases.get(tx, community.id, case.id) == case
        assert cases.get(tx, other.id, case.id) is None
        assert cases.get(tx, community.id, 10**30) is None
        assert communities.find_by_id(tx, "telegram", community.id) is None
        assert cases.first_sight(tx, community.id, "1", WORDS, NOW)
        assert cases.first_sight(tx, other.id, "1", WORDS, NOW)


def test_an_address_that_is_wrong_or_dead_gets_an_error_without_the_password(tmp_path, source):
    for address in ("mysql://me:hunter2@127.0.0.1/db", "hunter2", "sqlite://"):
        with pytest.raises(ConfigError, match="must look like postgresql://"):
            database_url(address, tmp_path)
    dead = database_url(f"postgres://me:hunter2@127.0.0.1:{free_port()}/db", tmp_path)
    with pytest.raises(StorageError, match="NIGHTLIGHT_DATABASE_URL") as failure:
        Store.open(dead, source)
    assert "hunter2" not in str(failure.value)
    assert not source.file.exists()
