"""The extension, in someone else's bot."""

import asyncio
import os
import re
import subprocess
import sys
import threading
from contextlib import asynccontextmanager
from pathlib import Path

import discord
import pytest
from apscheduler.schedulers.asyncio import AsyncIOScheduler
from discord import app_commands
from discord.ext import commands
from nightlight.adapters.discord.login import intents
from nightlight.core import Detector

from tests.discord_api.people import Guild
from tests.discord_api.server import eventually
from tests.scenarios.test_alerts import said
from tests.scenarios.world import RISK, URGENT

PLUGIN = "nightlight.bot.discord_plugin"
MANUAL = Path(__file__).parents[3] / "docs" / "discord.md"
# Points the example at the loopback server, in a process that already has a `core` of its own.
LAUNCHER = """
import sys, discord, yarl
discord.http.Route.BASE = sys.argv[1] + "/v10"
discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(sys.argv[2])
import core, bot
"""


@pytest.fixture
def guild(server, tmp_path, monkeypatch, detector):
    monkeypatch.setenv("NIGHTLIGHT_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.setenv("NIGHTLIGHT_KEY_FILE", str(tmp_path / "key"))
    monkeypatch.setattr(Detector, "load", lambda *_, **__: detector)
    return Guild(server.backend)


class Shouting(app_commands.Translator):
    async def translate(self, string, locale, context):
        return string.message.upper() if context.location.name.endswith("description") else None


@asynccontextmanager
async def host(server, kind=commands.Bot, **changes):
    """A connected bot with its own /help, !ping and translator, which mentions everyone by default."""
    wanted = discord.Intents(**dict(discord.Intents.default()) | {"message_content": True} | changes)
    bot = kind("!", intents=wanted, guild_ready_timeout=0.05, allowed_mentions=discord.AllowedMentions.all())

    @bot.tree.command(name="help", description="The host's help")
    async def show_help(interaction: discord.Interaction):
        await interaction.response.send_message("The host answers.")

    @bot.command()
    async def ping(context):
        await context.send("pong")

    async with bot:
        await bot.login(server.token)
        await bot.tree.set_translator(Shouting())
        await bot.tree.sync()
        connecting = asyncio.create_task(bot.connect())
        await bot.wait_until_ready()
        yield bot
    await connecting


async def answered(guild, user, name, count=1, **options):
    interaction = guild.slash(user, name, **options)
    await eventually(lambda: len(guild.answers(interaction)) >= count)
    return said(guild.answers(interaction))


def published(server):
    return {name for name, _ in server.backend.commands.get(None, {})}


async def test_the_example_in_the_manual_works_beside_its_own_bot_and_core_modules(server, guild, tmp_path):
    [example] = re.findall(r"```python\n(.*?)```", MANUAL.read_text(), re.DOTALL)
    (tmp_path / "bot.py").write_text(example)
    (tmp_path / "core.py").write_text("")
    command = [sys.executable, "-c", LAUNCHER, server.url, server.gateway.url]
    with subprocess.Popen(command, cwd=tmp_path, env=os.environ | {"BOT_TOKEN": server.token}) as process:
        try:
            await eventually(lambda: server.gateway.shards or process.poll() is not None)
            assert published(server) == {"help", "nightlight"}
            assert "club's bot" in await answered(guild, guild.owner, "help")
            assert "/nightlight preview shows" in await answered(guild, guild.owner, "nightlight setup", 2)
            guild.say(guild.member("Zed"), RISK)
            assert "Zed" in (await eventually(guild.cards))[0].text
        finally:
            process.kill()


@pytest.mark.parametrize("kind", [commands.Bot, commands.AutoShardedBot])
async def test_nothing_of_the_hosts_breaks_and_its_sync_keeps_our_command(server, guild, kind):
    member = guild.member("Zed")
    async with host(server, kind) as bot:
        # As if the host had published it from a cog that is not loaded yet.
        own_help = bot.tree.remove_command("help")
        await bot.load_extension(PLUGIN)
        assert published(server) == {"help", "nightlight"}
        bot.tree.add_command(own_help)
        await bot.tree.sync()
        assert published(server) == {"help", "nightlight"}

        assert await answered(guild, member, "help") == "The host answers."
        assert "findahelpline.com" in await answered(guild, member, "nightlight help")
        guild.write(member, "!ping")
        await eventually(lambda: guild.posts(guild.private(member)))
        guild.write(member, "hello")
        await eventually(lambda: "findahelpline.com" in said(guild.posts(guild.private(member))))
        assert guild.posts(guild.private(member))[0].text == "pong"
        assert len(guild.posts(guild.private(member))) == 2

        await answered(guild, guild.owner, "nightlight setup", 2)
        guild.say(member, URGENT)
        await eventually(guild.cards)
        [sent] = server.requests(f"POST /channels/{guild.room.id}/messages")
        assert sent.json["allowed_mentions"] == {
            "parse": [],
            "roles": [guild.role_named("Nightlight on duty").id],
        }


async def test_unloading_leaves_nothing_and_loading_again_reads_what_was_missed(server, guild):
    ticks, scheduler = [], AsyncIOScheduler()

    async def tick():
        ticks.append(None)

    scheduler.add_job(tick, "interval", seconds=0.05, misfire_grace_time=None)
    scheduler.start()
    async with host(server) as bot:
        await bot.load_extension(PLUGIN)
        await answered(guild, guild.owner, "nightlight setup", 2)
        guild.say(guild.member("Zed"), RISK)
        [card] = await eventually(guild.cards)

        await bot.unload_extension(PLUGIN)
        assert [command.name for command in bot.tree.get_commands()] == ["help"]
        assert not any(bot.extra_events.values())
        assert not [thread for thread in threading.enumerate() if thread.name.startswith("nightlight")]
        assert not [task for task in asyncio.all_tasks() if _is_ours(task)]
        ticks.clear()
        await eventually(lambda: ticks)

        guild.say(guild.member("Why"), RISK)
        await bot.load_extension(PLUGIN)
        await bot.reload_extension(PLUGIN)
        await eventually(lambda: len(guild.cards()) == 2)
        pressed = guild.press(guild.owner, card, "Show")
        [shown] = await eventually(lambda: guild.answers(pressed))
        assert RISK in shown.text
        assert len(server.requests(f"POST /interactions/{pressed.id}/*")) == 1
    scheduler.shutdown()


@pytest.mark.parametrize(
    ("intent", "explanation"),
    [("message_content", "Message Content Intent"), ("guild_messages", "all the updates")],
)
async def test_a_missing_intent_is_named_in_the_log_and_stops_set_up(
    server, guild, caplog, intent, explanation
):
    async with host(server, **{intent: False}) as bot:
        await bot.load_extension(PLUGIN)
        assert f"intents.{intent} = True" in caplog.text
        assert explanation in await answered(guild, guild.owner, "nightlight setup")
        assert guild.posts(guild.general) == []


async def test_it_can_be_loaded_before_the_host_signs_in(server, guild):
    async with commands.Bot("!", intents=intents(), guild_ready_timeout=0.05) as bot:
        await bot.load_extension(PLUGIN)
        connecting = asyncio.create_task(bot.start(server.token))
        await eventually(lambda: published(server))
        assert "Nightlight is on" in await answered(guild, guild.owner, "nightlight setup", 2)
    await connecting


async def test_a_load_that_fails_names_the_fix_and_leaves_the_host_as_it_was(server, guild):
    async with host(server) as bot:
        own = app_commands.Group(name="nightlight", description="The host's lamp")
        bot.tree.add_command(own)
        with pytest.raises(commands.ExtensionFailed, match="Rename it"):
            await bot.load_extension(PLUGIN)

        assert bot.tree.get_command("nightlight") is own
        assert not [thread for thread in threading.enumerate() if thread.name.startswith("nightlight")]


def _is_ours(task):
    return any(frame.f_globals["__name__"].startswith("nightlight.") for frame in task.get_stack())
