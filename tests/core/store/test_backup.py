"""Backups, and putting them back."""

import pytest
from nightlight.core.chat import Person
from nightlight.core.errors import ConfigError, InputError
from nightlight.core.store import members, rekeying
from nightlight.core.store.backup import back_up
from nightlight.core.store.engine import database_url
from nightlight.core.store.keys import KeySource, OperatorKey
from nightlight.core.store.migrations import migrate
from nightlight.core.store.restore import restore
from nightlight.core.store.upkeep import connected
from sqlalchemy import inspect, text

from .stories import MEMBER, NOW, OPTED_OUT, WORDS, contents, fill, flag, found_community

LATECOMER = Person("900", "A latecomer")


@pytest.fixture
def backup(url, store, community, tmp_path):
    """Taken while the bot runs."""
    fill(store, community)
    back_up(url, tmp_path / "night #1?.backup")
    return tmp_path / "night #1?.backup"


def without_the_new_notice(stored):
    return stored | {
        "marks": [row for row in stored["marks"] if row["name"] != "loss"],
        "outbox": [row for row in stored["outbox"] if row["kind"] != "notice"],
    }


@pytest.mark.parametrize("into", ["sqlite", "postgresql"])
def test_a_backup_restores_into_either_database(backup, store, community, source, into, open_store, request):
    address = request.getfixturevalue("postgres").empty_database("other") if into == "postgresql" else None
    elsewhere, untouched = database_url(address, backup.parent / "elsewhere"), backup.read_bytes()
    assert restore(backup, elsewhere, source, NOW, None, None).communities == 1
    assert backup.read_bytes() == untouched

    restored = open_store(elsewhere)
    assert without_the_new_notice(contents(restored)) == contents(store)
    assert found_community(restored, "orchard").id == community.id + 1
    with store.writing() as lost, restored.writing() as tx:
        assert members.preference(tx, community, OPTED_OUT).opted_out
        assert flag(tx, community, LATECOMER).id > flag(lost, community, LATECOMER).id


def test_a_backup_is_one_private_encrypted_file_that_is_never_overwritten(url, backup):
    assert backup.stat().st_mode & 0o777 == 0o600
    assert [file for file in backup.parent.iterdir() if file.name not in ("data", "config")] == [backup]
    raw = backup.read_bytes()
    assert not any(secret.encode() in raw for secret in (WORDS[:12], MEMBER.name, MEMBER.id))
    with pytest.raises(InputError, match="exists already"):
        back_up(url, backup)
    with pytest.raises(InputError, match="Cannot write"):
        back_up(url, backup.parent / "missing" / "file")


def test_a_backup_leaves_out_what_is_not_committed(url, store, community, source, open_store, tmp_path):
    with store.writing() as tx:
        flag(tx, community)
        back_up(url, tmp_path / "backup")
    elsewhere = database_url(None, tmp_path / "elsewhere")
    restore(tmp_path / "backup", elsewhere, source, NOW, None, None)
    assert contents(open_store(elsewhere))["cases"] == []


def test_an_older_database_is_backed_up_as_it_is(url, store, community, source, open_store, tmp_path):
    with connected(database_url(None, tmp_path / "first")) as first, store.writing() as tx:
        migrate(first, "1")
        for table in set(inspect(tx.connection).get_table_names()) - set(inspect(first).get_table_names()):
            tx.execute(text(f"DROP TABLE {table}"))
        tx.execute(text("UPDATE nightlight_version SET version_num = '1'"))
    back_up(url, tmp_path / "backup")
    with store.reading() as tx:
        assert tx.execute(text("SELECT * FROM nightlight_version")).all() == [("1",)]
    elsewhere = database_url(None, tmp_path / "elsewhere")
    restore(tmp_path / "backup", elsewhere, source, NOW, None, None)
    assert fill(open_store(elsewhere), community)


def test_there_is_no_backup_of_nothing(url, tmp_path):
    with pytest.raises(ConfigError, match="no Nightlight data"):
        back_up(url, tmp_path / "backup")
    assert list(tmp_path.iterdir()) == []


def test_existing_data_is_replaced_only_on_request_and_then_kept_aside(
    url, backup, store, community, source, open_store, tmp_path
):
    with store.writing() as tx:
        flag(tx, community, LATECOMER)
        members.choose(tx, community, LATECOMER.id, opted_out=True)
    latest, aside = contents(store), tmp_path / "aside"
    with pytest.raises(ConfigError, match="in use"):
        restore(backup, url, source, NOW, aside, None)
    store.close()
    with pytest.raises(InputError, match="--replace"):
        restore(backup, url, source, NOW, None, None)

    assert restore(backup, url, source, NOW, aside, None).replaced
    restored = open_store()
    assert len(contents(restored)["cases"]) == 1
    with restored.reading() as tx:
        assert members.preference(tx, community, LATECOMER.id).opted_out
    elsewhere = database_url(None, tmp_path / "elsewhere")
    restore(aside, elsewhere, source, NOW, None, None)
    assert without_the_new_notice(contents(open_store(elsewhere))) == latest


def test_a_backup_from_before_a_rotation_comes_back_under_the_present_key(
    url, backup, store, source, open_store, tmp_path
):
    saved, old, new = contents(store), source.read(), OperatorKey.generate()
    store.close()
    rekeying.rotate(url, source, new)
    given = KeySource(tmp_path / "nowhere", new.text)
    with pytest.raises(ConfigError, match=f"key {old.fingerprint}.*NIGHTLIGHT_BACKUP_KEY"):
        restore(backup, url, given, NOW, tmp_path / "aside", None)
    restore(backup, url, given, NOW, tmp_path / "aside", old)
    restore(backup, url, source, NOW, tmp_path / "aside again", None)
    assert without_the_new_notice(contents(open_store(source=given))) == saved


@pytest.mark.parametrize("url", ["sqlite"], indirect=True)
def test_a_file_that_is_no_whole_backup_changes_nothing(url, backup, store, source, open_store, tmp_path):
    saved, whole = contents(store), backup.read_bytes()
    store.close()
    for raw in (
        b"",
        b"not a database at all" * 99,
        whole[: len(whole) // 2],
        whole[:8192] + bytes(len(whole) - 8192),
    ):
        backup.write_bytes(raw)
        with pytest.raises(InputError, match="made by `nightlight backup`"):
            restore(backup, url, source, NOW, tmp_path / "aside", None)
    assert contents(open_store()) == saved
