"""Rotating the key, and starting over without it."""

import itertools
import os

import pytest
from cryptography.exceptions import InvalidTag
from nightlight.core.errors import ConfigError, StorageError
from nightlight.core.store import communities, members, rekeying, schema
from nightlight.core.store.keys import KeySource, OperatorKey
from sqlalchemy import Engine, event, update

from .stories import NOW, OPTED_OUT, ciphertexts, contents, fill, flag, on_disk, traces


@pytest.fixture
def before(store, community):
    """What a bot left in the database when it stopped, decrypted and as stored."""
    fill(store, community)
    left = contents(store), ciphertexts(store)
    store.close()
    return left


def test_rotation_keeps_every_row_and_leaves_nothing_that_the_old_key_opens(
    url, source, store, before, open_store, request
):
    old, new = source.read(), OperatorKey.generate()
    rekeying.rotate(url, source, new)
    assert traces(before[1], on_disk(url, request)) == set()
    assert (source.read(), source.find(old.fingerprint)) == (new, old)
    assert {file.stat().st_mode & 0o777 for file in source.file.parent.iterdir()} == {0o600}

    rotated = open_store()
    assert contents(rotated) == before[0]
    for sealed in ciphertexts(rotated):
        with pytest.raises(InvalidTag):
            store.keys.decrypt(sealed)
    with pytest.raises(ConfigError, match="holds another key"):
        open_store(source=KeySource(source.file, old.text))


def test_a_key_from_the_environment_is_never_written_down(url, source, before, open_store, tmp_path):
    given, new = KeySource(tmp_path / "nowhere" / "key", source.read().text), OperatorKey.generate()
    for _ in range(2):
        rekeying.rotate(url, given, new)
    assert contents(open_store(source=KeySource(given.file, new.text))) == before[0]
    assert not given.file.parent.exists()


class PowerCut(BaseException):
    pass


def test_rotation_cut_short_at_any_step_loses_nothing(url, source, before, open_store, monkeypatch):
    """The cut comes before each step that changes the disk in turn: a file's new name, a commit, a vacuum."""

    def step(*_):
        if next(steps) == cut_at:
            raise PowerCut

    def cut_before(real):
        return lambda *arguments: step() or real(*arguments)

    for cut_at in itertools.count():  # noqa: B007
        steps = itertools.count()
        with monkeypatch.context() as patch:
            for owner, name in ((os, "link"), (os, "replace"), (rekeying, "compact")):
                patch.setattr(owner, name, cut_before(getattr(owner, name)))
            event.listen(Engine, "commit", step)
            try:
                rekeying.rotate(url, source, OperatorKey.generate())
                break
            except PowerCut:
                pass
            finally:
                event.remove(Engine, "commit", step)
        survivor = open_store()
        assert contents(survivor) == before[0]
        survivor.close()
    assert cut_at >= 5
    assert contents(open_store(source=KeySource(source.file, source.file.read_text()))) == before[0]


def test_a_damaged_row_stops_rotation_with_nothing_changed(url, source, store, community, open_store):
    fill(store, community)
    with store.writing() as tx:
        tx.execute(update(schema.team).values(sealed=bytes(40)))
    stored = ciphertexts(store)
    store.close()
    with pytest.raises(StorageError, match="table team is damaged"):
        rekeying.rotate(url, source, OperatorKey.generate())
    assert ciphertexts(open_store()) == stored


def test_the_key_is_not_changed_under_a_running_bot(url, source, store, community):
    with pytest.raises(ConfigError, match="in use"):
        rekeying.rotate(url, source, OperatorKey.generate())
    source.file.unlink()
    with pytest.raises(ConfigError, match="in use"):
        rekeying.reset(url, source, NOW)
    assert fill(store, community)


def test_a_bot_that_was_cut_off_during_a_rotation_writes_nothing_more(url, source, store, community):
    store.engine.dispose()
    rekeying.rotate(url, source, OperatorKey.generate())
    with pytest.raises(StorageError, match="Restart Nightlight"), store.writing() as tx:
        flag(tx, community)


def test_reset_keeps_the_settings_and_drops_the_people(url, source, community, before, open_store, request):
    with pytest.raises(ConfigError, match="not lost"):
        rekeying.reset(url, source, NOW)
    source.file.unlink()
    assert rekeying.reset(url, source, NOW) == 1
    assert traces(before[1], on_disk(url, request)) == set()

    fresh = open_store()
    with fresh.reading() as tx:
        kept = communities.get(tx, community.id)
        assert (kept.policy, kept.coverage) == (community.policy, None)
        assert not members.preference(tx, community, OPTED_OUT).opted_out
    assert {name for name, rows in contents(fresh).items() if rows} == {
        "communities",
        "counts",
        "marks",
        "outbox",
    }
    assert fill(fresh, community).id > before[0]["cases"][0]["id"]
