"""Nightlight inside a bot that has commands, buttons, jobs and habits of its own."""

import asyncio
import os
import re
import subprocess
import sys
from contextlib import asynccontextmanager
from pathlib import Path
from types import SimpleNamespace

import pytest
from nightlight.bot.settings import Settings
from nightlight.bot.telegram_plugin import attach
from nightlight.core import Detector
from nightlight.core.errors import ConfigError
from telegram import InlineKeyboardButton, InlineKeyboardMarkup
from telegram.ext import (
    Application,
    ApplicationHandlerStop,
    CallbackQueryHandler,
    CommandHandler,
    Defaults,
    DictPersistence,
    MessageHandler,
    filters,
)

from tests.bot_api import BotApiServer, eventually, wait_for
from tests.bot_api.process import set_up
from tests.scenarios.world import ORDINARY, RISK

MANUAL = Path(__file__).parents[3] / "docs" / "telegram.md"


@pytest.fixture
def club(tmp_path, detector, monkeypatch):
    monkeypatch.setattr(Detector, "load", lambda *_, **__: detector)
    with BotApiServer() as server:
        admin, member = server.user("Ada", started=True), server.user("<b>Zed", started=True)
        yield SimpleNamespace(
            server=server,
            admin=admin,
            member=member,
            group=server.group("Night Owls", admins=[admin], members=[member]),
            builder=Application.builder().token(server.token).base_url(f"{server.url}/bot"),
            settings=Settings(data_dir=tmp_path / "data", key_file=tmp_path / "key"),
            cards=lambda: [sent for sent in server.inbox(admin) if "· case #" in sent.text],
        )


@asynccontextmanager
async def running(application, **polling):
    async with application:
        await application.updater.start_polling(**polling)
        await application.start()
        try:
            yield
        finally:
            await application.updater.stop()
            await application.stop()


def saying(text):
    async def say(update, context):
        await update.effective_chat.send_message(text)

    return say


async def set_up_group(club):
    await asyncio.to_thread(set_up, club.server, club.group, club.admin)


async def answer_to(club, person, text):
    before = len(club.server.inbox(person))
    club.server.write(person, text)
    return (await eventually(lambda: club.server.inbox(person)[before:]))[0].text


def test_the_manuals_example_runs_in_a_host_with_its_own_bot_and_core(club, tmp_path):
    server = club.server
    (tmp_path / "bot.py").write_text(re.search(r"```python\n(.*?)```", MANUAL.read_text(), re.DOTALL)[1])
    (tmp_path / "core.py").write_text("raise SystemExit('the host has its own core')")
    environment = {"BOT_TOKEN": server.token, "BOT_API_URL": f"{server.url}/bot", "NO_PROXY": "127.0.0.1"}
    environment |= {
        "NIGHTLIGHT_DATA_DIR": str(tmp_path / "data"),
        "NIGHTLIGHT_KEY_FILE": str(tmp_path / "key"),
    }
    command = [sys.executable, "-W", "error::UserWarning", "bot.py"]
    with subprocess.Popen(
        command, cwd=tmp_path, env=os.environ | environment, stderr=subprocess.PIPE
    ) as host:
        try:
            set_up(server, club.group, club.admin)
            server.say(club.group, club.member, RISK)
            server.write(club.member, "/help")
            wait_for(lambda: club.cards() and server.inbox(club.member))
        finally:
            host.terminate()
        log = host.communicate()[1].decode()

    assert [sent.text[:19] for sent in server.inbox(club.member)] == ["I am the club's bot"]
    assert (host.returncode, server.menus) == (0, {})
    assert "ERROR" not in log
    assert "Traceback" not in log


async def test_the_host_keeps_its_commands_and_chats_and_ours_stay_reachable(club):
    application = club.builder.build()
    application.add_handler(CommandHandler(["start", "help", "settings"], saying("host's own")))
    application.add_handler(MessageHandler(filters.Regex("^/stats"), saying("host's stats")))
    application.add_handler(MessageHandler(filters.ChatType.PRIVATE, saying("host's echo")))
    attach(application, club.settings)

    async with running(application):
        club.admin.started = False
        club.server.say(club.group, club.admin, "/setup")
        [invitation] = await eventually(lambda: club.server.inbox(club.group))
        club.server.follow(club.admin, invitation.buttons["Continue in private"]["url"])
        await eventually(lambda: any(sent.keyboard for sent in club.server.inbox(club.admin)))
        assert not any("host's" in sent.text for sent in club.server.inbox(club.admin))

        for text in ("/start", "/help", "/settings", "/stats", "hello", "/unknown"):
            assert "host's" in await answer_to(club, club.member, text)
        assert "/nl_settings" in await answer_to(club, club.admin, "/status")
        assert "findahelpline.com" in await answer_to(club, club.member, "/nl_help")
        assert "findahelpline.com" in await answer_to(club, club.member, f"/check {RISK}")
    assert len(club.server.inbox(club.member)) == 8


async def test_the_hosts_buttons_defaults_jobs_and_gates_all_go_on_working(club):
    server, pressed, ticks = club.server, [], []

    async def on_press(update, context):
        pressed.append(update.callback_query.data)

    async def gate(update, context):
        raise ApplicationHandlerStop

    async def tick(context):
        ticks.append(1)

    defaults = Defaults(parse_mode="HTML", block=False, disable_notification=True)
    application = (
        club.builder.defaults(defaults).arbitrary_callback_data(True).concurrent_updates(True).build()
    )
    application.add_handler(MessageHandler(filters.ChatType.GROUPS, gate, block=True), -1)
    application.add_handler(CallbackQueryHandler(on_press))
    application.job_queue.run_repeating(tick, 0.05)
    attach(application, club.settings)

    async with running(application):
        await set_up_group(club)
        server.say(club.group, club.member, RISK)
        [card] = await eventually(club.cards)
        assert not card.silent
        server.press(club.admin, card, "Claim")
        await eventually(lambda: "Claimed by" in card.text)

        buttons = InlineKeyboardMarkup.from_button(InlineKeyboardButton("Vote", callback_data="claim:1 1"))
        await application.bot.send_message(club.member.id, "A poll", reply_markup=buttons)
        vote = server.press(club.member, server.inbox(club.member)[-1], "Vote")
        await eventually(lambda: pressed and ticks)
    assert (pressed, vote.answered) == (["claim:1 1"], False)


async def test_a_private_word_that_the_host_ignores_gets_crisis_lines_and_chat_stays_out_of_its_store(club):
    application = club.builder.persistence(persistence := DictPersistence()).build()
    attach(application, club.settings)
    async with running(application):
        club.server.say(club.group, club.member, ORDINARY)
        assert "findahelpline.com" in await answer_to(club, club.admin, "is anybody there")
    assert club.member.id not in persistence.user_data


async def test_missing_update_types_are_diagnosed(club, caplog):
    application = club.builder.build()
    attach(application, club.settings)
    async with running(application, allowed_updates=["message"]):
        club.server.say(club.group, club.admin, "/setup")
        await eventually(lambda: any("all the updates" in one.text for one in club.server.inbox(club.admin)))
    assert "edited_message, callback_query" in caplog.text
    assert club.server.inbox(club.group) == []


async def test_a_stop_screens_what_is_waiting_and_a_new_start_needs_no_update_to_send_it(club):
    application = club.builder.build()
    attach(application, club.settings)
    async with running(application):
        await set_up_group(club)
        club.server.fail("sendMessage", times=100)
        club.server.say(club.group, club.member, RISK)
        await eventually(lambda: not club.server.unconfirmed)
    assert club.cards() == []

    club.server.heal()
    async with running(application):
        await eventually(club.cards)


async def test_unloading_leaves_the_host_as_it_was_and_it_can_be_loaded_again(club):
    application = club.builder.build()
    application.add_handler(CommandHandler("ping", saying("pong")))
    async with running(application):
        handlers = dict(application.handlers)
        plugin = attach(application, club.settings)
        with pytest.raises(ConfigError, match="already attached"):
            attach(application, club.settings)
        await set_up_group(club)
        await plugin.detach()

        club.server.say(club.group, club.member, RISK)
        assert await answer_to(club, club.member, "/ping") == "pong"
        assert application.handlers == handlers
        modules = [task.get_coro().cr_frame.f_globals["__name__"] for task in asyncio.all_tasks()]
        assert not any(module.startswith("nightlight") for module in modules)
        assert club.cards() == []

        attach(application, club.settings)
        club.server.say(club.group, club.member, RISK)
        await eventually(club.cards)


async def test_a_wrong_key_is_logged_with_its_fix_and_the_host_runs_on(club, caplog):
    application = club.builder.build()
    application.add_handler(CommandHandler("ping", saying("pong")))
    attach(application, Settings(data_dir=club.settings.data_dir, key="not a key"))
    async with running(application):
        await eventually(lambda: "NIGHTLIGHT_KEY" in caplog.text)
        assert await answer_to(club, club.member, "/ping") == "pong"
