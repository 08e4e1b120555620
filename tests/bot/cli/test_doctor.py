"""`nightlight doctor` names each fault and its fix."""

import asyncio

import discord
import pytest
from nightlight.bot.settings import Settings
from nightlight.bot.storage import open_store

from tests.bot_api import BotApiServer
from tests.discord_api.server import DiscordServer
from tests.postgres import free_port


@pytest.fixture
def telegram(monkeypatch, tmp_path):
    monkeypatch.setenv("NIGHTLIGHT_KEY_FILE", str(tmp_path / "config" / "key"))
    with BotApiServer() as server:
        monkeypatch.setenv("NIGHTLIGHT_TELEGRAM_TOKEN", server.token)
        monkeypatch.setenv("NIGHTLIGHT_TELEGRAM_API_URL", server.url)
        yield server


def faults(run):
    found = [line for line in run.out.splitlines() if line.startswith("FAULT")]
    assert run.code == bool(found)
    return "\n".join(found)


def test_a_new_installation_is_well_and_is_left_untouched(nightlight, telegram, tmp_path):
    run = nightlight("doctor")
    assert faults(run) == ""
    assert "@nightlight_test_bot" in run.out
    assert "privacy mode" in run.out
    assert list(tmp_path.iterdir()) == []
    assert set(telegram.calls) == {"getMe"}


def test_a_misspelt_setting_and_the_missing_token_are_named(nightlight, tmp_path):
    (tmp_path / ".env").write_text("NIGHTLIGHT_TELEGRAM_TOKN=123:secret\n")
    run = nightlight("doctor")
    assert "No bot token" in faults(run)
    assert "The nearest is NIGHTLIGHT_TELEGRAM_TOKEN" in run.out
    assert "secret" not in run.out


def test_one_fault_hides_no_other_and_no_secret_is_shown(nightlight, telegram, monkeypatch):
    monkeypatch.setenv("NIGHTLIGHT_TELEGRAM_TOKEN", "1:hunter2")
    monkeypatch.setenv("NIGHTLIGHT_DATABASE_URL", f"postgresql://me:hunter2@127.0.0.1:{free_port()}/db")
    monkeypatch.setenv("NIGHTLIGHT_KEY", "hunter2")
    run = nightlight("doctor")
    assert all(fix in faults(run) for fix in ("@BotFather", "NIGHTLIGHT_DATABASE_URL", "openssl rand"))
    assert "hunter2" not in run.out + run.err


def test_a_key_that_is_exposed_or_lost_and_a_damaged_database(nightlight, telegram):
    settings = Settings()
    running = open_store(settings)
    assert faults(nightlight("doctor")) == ""
    running.close()
    settings.key_file.chmod(0o644)
    assert "chmod 600" in faults(nightlight("doctor"))
    settings.key_file.unlink()
    assert "key reset" in faults(nightlight("doctor"))
    (settings.data_dir / "nightlight.db").write_bytes(b"overwritten" * 999)
    assert "nightlight restore" in faults(nightlight("doctor"))


async def test_a_discord_token_is_tried(nightlight, monkeypatch):
    monkeypatch.setattr(discord.http.Route, "BASE", discord.http.Route.BASE)
    async with DiscordServer() as server:
        monkeypatch.setenv("NIGHTLIGHT_DISCORD_API_URL", server.url)
        monkeypatch.setenv("NIGHTLIGHT_DISCORD_TOKEN", server.token)
        assert "oauth2/authorize" in (await asyncio.to_thread(nightlight, "doctor")).out
        monkeypatch.setenv("NIGHTLIGHT_DISCORD_TOKEN", "not.the.token")
        assert "Reset Token" in faults(await asyncio.to_thread(nightlight, "doctor"))
