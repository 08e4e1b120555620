"""The real `nightlight run`."""

import asyncio
from contextlib import ExitStack

from tests.discord_api.people import Guild
from tests.discord_api.process import DiscordProcess, set_up
from tests.discord_api.server import eventually
from tests.scenarios.world import ORDINARY, RISK, URGENT

CONNECTED = "Connected to Discord"


async def test_a_kill_loses_no_alert_and_the_log_and_disk_keep_no_chat(server, tmp_path):
    guild = Guild(server.backend)
    first, second = guild.member("Zedediah"), guild.member("Wyomia")
    with DiscordProcess(server, tmp_path) as bot:
        await eventually(lambda: server.gateway.shards)
        await set_up(guild)
        guild.say(first, ORDINARY)
        guild.say(first, RISK)
        [card] = await eventually(guild.cards)
        guild.say(second, URGENT)
        bot.kill()

        bot.start()
        await eventually(lambda: len(guild.cards()) == 2)
        pressed = guild.press(guild.owner, card, "Show")
        [shown] = await eventually(lambda: guild.answers(pressed))
        assert RISK in shown.text
        assert ["Wyomia" in one.text for one in guild.cards()] == [False, True]
        assert await asyncio.to_thread(bot.stop) == 0

    assert "oauth2/authorize" in bot.log
    assert "ERROR" not in bot.log
    kept = bot.log.encode() + b"".join(file.read_bytes() for file in bot.data.iterdir() if file.is_file())
    for secret in (ORDINARY, RISK, "Zedediah", str(first.id), server.token):
        assert secret.encode() not in kept


async def test_a_wrong_token_ends_it_with_the_fix(server, tmp_path):
    with DiscordProcess(server, tmp_path, discord_token="not.the.token") as bot:
        assert await bot.ended() != 0
    assert "Reset Token" in " ".join(bot.log.split())
    assert "Traceback" not in bot.log
    assert "not.the.token" not in bot.log


async def test_three_processes_split_the_shards_and_take_over_from_one_that_is_killed(
    server, tmp_path, postgres_url
):
    guilds = [Guild(server.backend, f"On {shard}", shard_id=shard, shard_count=3) for shard in range(3)]
    with ExitStack() as stack:
        bots = [
            stack.enter_context(
                DiscordProcess(server, tmp_path, name=name, database_url=postgres_url, discord_shards=3)
            )
            for name in "abc"
        ]
        await eventually(lambda: all(len(_shards_of(bot)) == 1 for bot in bots), 120)
        assert server.gateway.shards == [0, 1, 2]
        for guild in guilds:
            await set_up(guild)

        next(bot for bot in bots if _shards_of(bot) == {"1"}).kill()
        for guild in guilds:
            guild.say(guild.member("Zed"), RISK)
        await eventually(lambda: all(guild.cards() for guild in guilds))
        assert server.gateway.shards == [0, 1, 2]
        assert [len(server.requests(f"POST /channels/{guild.room.id}/messages")) for guild in guilds] == [
            1,
            1,
            1,
        ]


def _shards_of(bot):
    held = set()
    for line in bot.log.splitlines():
        shard = line.partition("shard ")[2][:1]
        held = held | {shard} if CONNECTED in line else held - {shard} if "Leaving" in line else held
    return held
