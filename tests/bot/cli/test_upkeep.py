"""backup, restore and key, as an operator types them and as a community then sees them."""

import io
import shutil

import pytest
from nightlight.core.store.keys import OperatorKey
from pydantic import SecretStr

from tests.scenarios.world import RISK, RISK_TOO, URGENT


@pytest.fixture
async def stopped(world, nightlight, monkeypatch):
    """A community with a case and an opt-out, backed up while its bot ran. The bot is now stopped."""
    monkeypatch.setenv("NIGHTLIGHT_KEY_FILE", str(world.settings.key_file))
    await world.say("other", RISK)
    await world.command("member", "optout")
    assert nightlight("backup", "saved").code == 0
    await world.close()
    return world


async def test_a_backup_brings_a_lost_community_back(stopped, nightlight):
    assert "--replace" in nightlight("restore", "saved").err
    shutil.rmtree(stopped.settings.data_dir)
    assert "Communities: 1" in nightlight("restore", "saved").out

    await stopped.open()
    await stopped.say("member", URGENT)
    [card] = stopped.cards("admin")
    assert RISK in (await stopped.press("admin", card, "Show"))[-1].text
    [notice] = stopped.public()
    assert "restored from a backup" in notice.text


async def test_a_backup_gets_a_name_in_a_folder_and_replaced_data_is_kept(stopped, nightlight, tmp_path):
    assert nightlight("backup").code == 0
    [dated] = tmp_path.glob("nightlight-*.backup")
    said = nightlight("restore", dated, "--replace").out
    [aside] = stopped.settings.data_dir.glob("before-restore-*.backup")
    assert str(aside) in said
    await stopped.open()


@pytest.mark.parametrize("kept_in", ["file", "environment"])
async def test_after_a_rotation_cases_open_and_opt_outs_hold(stopped, nightlight, monkeypatch, kept_in):
    old, new = stopped.settings.key_file.read_text().strip(), OperatorKey.generate().text
    if kept_in == "environment":
        monkeypatch.setenv("NIGHTLIGHT_KEY", old)
        assert "NIGHTLIGHT_NEW_KEY" in nightlight("key", "rotate").err
        monkeypatch.setenv("NIGHTLIGHT_NEW_KEY", new)
        stopped.settings.key = SecretStr(new)
    rotated = nightlight("key", "rotate")
    assert rotated.code == 0
    assert not any(key in rotated.out for key in (old, new, stopped.settings.key_file.read_text().strip()))

    await stopped.open()
    await stopped.say("member", URGENT)
    [card] = stopped.cards("admin")
    assert RISK in (await stopped.press("admin", card, "Show"))[-1].text


async def test_after_a_reset_nothing_is_read_until_members_are_told_to_choose_again(
    stopped, nightlight, monkeypatch
):
    stopped.settings.key_file.unlink()
    monkeypatch.setattr("sys.stdin", io.StringIO("n\n"))
    assert nightlight("key", "reset").code == 1
    assert not stopped.settings.key_file.exists()
    assert nightlight("key", "reset", "--yes").code == 0

    await stopped.open()
    assert (await stopped.service.screen([stopped.platform.message("member", URGENT)])).findings == []
    await stopped.service.settle()
    [notice] = stopped.public()
    assert "opt out again" in notice.text
    assert "key was lost" in stopped.inbox("admin")[-1].text

    await stopped.press("member", notice, "Opt out")
    await stopped.say("member", URGENT)
    await stopped.say("other", RISK_TOO)
    assert len(stopped.cards("admin", "case #2")) == len(stopped.cards("admin")) - 1 == 1
