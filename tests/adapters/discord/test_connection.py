"""The standalone bot on real sockets: lost connections, outages, failures and shards."""

import asyncio
import re
from datetime import timedelta

import pytest
from nightlight.adapters.discord import intake, reading
from nightlight.adapters.discord.login import check_token
from nightlight.adapters.discord.shards import split
from nightlight.core.chat import Rights
from nightlight.core.errors import ConfigError, PlatformError, RateLimitedError, StorageError

from tests.discord_api.people import Guild, use_real_time
from tests.discord_api.process import set_up
from tests.discord_api.server import Fault, eventually
from tests.scenarios.test_alerts import said
from tests.scenarios.world import ORDINARY, RISK, RISK_TOO, URGENT


@pytest.fixture
def guild(server):
    return Guild(server.backend)


async def cases(guild):
    """Post a last disclosure and wait for its card: whatever came before it has been read by then."""
    guild.say(guild.member("Last"), RISK)
    return await named(guild, "Last")


async def named(guild, *names):
    """Wait for cards on these members, and return the names on all cards."""

    def on_cards():
        return sorted(card.text.split("Who: ")[1].split()[0] for card in guild.cards())

    await eventually(lambda: set(names) <= set(on_cards()))
    return on_cards()


async def discloses(guild, name, channel=None):
    guild.say(guild.member(name), RISK, channel)
    await named(guild, name)


@pytest.mark.parametrize("resumable", [True, False])
async def test_what_is_said_during_a_lost_connection_alerts_once(server, guild, running, resumable):
    async with running() as service:
        await set_up(guild)
        await discloses(guild, "Before")
        await server.gateway.drop(resumable=resumable)
        await eventually(lambda: not service.desk.platforms["discord"].listening)
        guild.say(guild.member("During"), RISK_TOO)
        server.gateway.up.set()

        assert await named(guild, "During") == ["Before", "During"]
        assert server.gateway.identifies == (1 if resumable else 2)


async def test_catching_up_reads_every_page_and_nothing_from_before_set_up(server, guild, running):
    quiet, forbidden, early = guild.channel("quiet"), guild.channel("forbidden"), guild.member("Early")
    for channel in (guild.general, quiet):
        guild.say(early, RISK, channel)
    async with running():
        await set_up(guild)
    guild.say(early, ORDINARY, forbidden)
    server.faults.append(Fault(f"GET /channels/{forbidden.id}/messages", 403, {"code": 50001}))
    server.faults.append(Fault(f"GET /channels/{quiet.id}/messages", 503, {}))
    for number in range(230):
        guild.say(
            guild.member("Buried") if number == 120 else early, RISK if number == 120 else ORDINARY, quiet
        )

    async with running():
        await named(guild, "Buried")
        assert await cases(guild) == ["Buried", "Last"]
    server.backend.http_requests.clear()
    async with running():
        await discloses(guild, "After")
    assert server.requests(f"GET /channels/{quiet.id}/messages") == []


async def test_a_thread_that_was_archived_during_a_long_absence_is_read(server, guild, running):
    use_real_time(server.backend, lambda: -timedelta(hours=5).total_seconds())
    guild = Guild(server.backend, "Orchard")
    async with running():
        await set_up(guild)
    member = guild.member("Threaded")
    thread = server.backend.create_thread(guild.general.id, "late", member.id)
    guild.say(member, RISK, thread)
    use_real_time(server.backend)
    thread.thread_metadata.archived, thread.thread_metadata.archive_timestamp = True, server.backend.now_iso()

    async with running():
        await named(guild, "Threaded")
    assert server.requests("GET /channels/*/threads/archived/public")


async def test_a_new_message_does_not_move_the_cursor_over_a_gap_that_is_still_unread(server, guild, running):
    async with running():
        await set_up(guild)
    guild.say(guild.member("Missed"), RISK)
    server.faults += [Fault("GET /channels/*/messages", 503, {}) for _ in range(1000)]
    async with running():
        assert await cases(guild) == ["Last"]

    server.faults.clear()
    async with running():
        assert await named(guild, "Missed") == ["Last", "Missed"]


@pytest.mark.parametrize("ends", ["by itself", "after memory is full", "after a restart"])
async def test_nothing_is_lost_in_a_database_outage(server, guild, running, monkeypatch, ends):
    monkeypatch.setattr(intake, "GRACE_SECONDS", 0)
    if ends == "after memory is full":
        monkeypatch.setattr(reading, "MOST_WAITING", 1)
    refused = []

    def refuse(messages, now):
        refused.append(messages)
        raise StorageError("The database is down.")

    async with running() as service:
        await set_up(guild)
        service.desk.pipeline.screen = refuse
        guild.say(guild.owner, ORDINARY)
        guild.say(guild.member("Waiting"), RISK)
        await eventually(lambda: len(refused) > 1)
        if ends != "after a restart":
            del service.desk.pipeline.screen
            await named(guild, "Waiting")
    async with running():
        await named(guild, "Waiting")
        assert await cases(guild) == ["Last", "Waiting"]


async def test_a_card_whose_answer_was_lost_is_not_doubled(server, guild, running):
    async with running():
        await set_up(guild)
        posting = f"POST /channels/{guild.room.id}/messages"
        server.faults += [Fault(posting, 429, {"retry_after": 0.05}), Fault(posting, 503, {}, late=True)]
        await discloses(guild, "Once")
        assert await cases(guild) == ["Last", "Once"]


async def test_a_firewalls_refusal_or_a_long_pause_is_not_taken_for_lost_rights(
    server, guild, running, caplog
):
    async with running() as service:
        platform, asking = service.desk.platforms["discord"], (str(guild.id), None, str(guild.owner.id))
        server.faults += [
            Fault("GET */members/*", 403, {}),
            Fault("GET */members/*", 429, {"retry_after": 99}),
        ]
        with pytest.raises(PlatformError) as refusal:
            await platform.rights(*asking)
        with pytest.raises(RateLimitedError, match="99 s"):
            await platform.rights(*asking)

        assert refusal.type is PlatformError
        assert "rate limited" in caplog.text
        assert str(guild.owner.id) not in caplog.text


async def test_a_request_given_up_during_a_global_rate_limit_blocks_no_later_one(
    server, guild, running, caplog
):
    async with running() as service:
        platform, asking = service.desk.platforms["discord"], (str(guild.id), None, str(guild.owner.id))
        server.faults.append(Fault("GET */members/*", 429, {"retry_after": 20, "global": True}))
        first = asyncio.create_task(platform.rights(*asking))
        await eventually(lambda: "Global rate limit" in caplog.text)
        first.cancel()
        assert await asyncio.wait_for(platform.rights(*asking), 60) is Rights.ADMIN


async def test_a_removal_is_noticed_even_while_offline_and_an_outage_is_none(server, guild, running):
    absent, kicked = Guild(server.backend, "Absent"), Guild(server.backend, "Kicked")

    async def serves(service, *titles):
        while {one.title for one in await service.communities("discord")} != set(titles):
            await asyncio.sleep(0.02)

    async with running() as service:
        for one in (guild, absent, kicked):
            await set_up(one)
        server.backend.emit("GUILD_DELETE", {"id": str(absent.id), "unavailable": True})
        server.backend.emit("GUILD_DELETE", {"id": str(guild.id)})
        await serves(service, "Absent", "Kicked")

    server.gateway.unavailable, server.gateway.left = {absent.id}, {kicked.id}
    async with running() as service:
        await serves(service, "Absent", "Garden")
        await discloses(guild, "Back")


async def test_without_the_intent_it_explains_serves_commands_and_later_reads_what_it_missed(
    server, guild, running, caplog
):
    async with running():
        await set_up(guild)
    server.gateway.content_intent = False
    member, new = guild.member("Unseen"), Guild(server.backend, "New")
    async with running():
        guild.say(member, URGENT)
        asked = [guild.slash(member, "check", text=RISK), new.slash(new.owner, "setup")]
        await eventually(lambda: all(map(guild.answers, asked)) and guild.posts(guild.room))

        assert "stood out" in said(guild.answers(asked[0]))
        assert "Message Content Intent" in said(guild.answers(asked[1]))
        assert "Message Content Intent" in said(guild.posts(guild.room))
        assert "Message Content Intent is off" in caplog.text

    server.gateway.content_intent = True
    async with running():
        await named(guild, "Unseen")


async def test_two_bots_split_the_shards_and_the_one_that_stays_takes_them_all(server, running):
    server.recommended_shards = 2
    guilds = [Guild(server.backend, f"On {shard}", shard_id=shard, shard_count=2) for shard in (0, 1)]

    def holdings(*services):
        return [[one.desk.platforms["discord"].holds(str(guild.id)) for guild in guilds] for one in services]

    async with running() as first:
        await eventually(lambda: server.gateway.shards == [0, 1])
        async with running() as second:
            assert holdings(first, second) == [[True, False], [False, True]]
            assert server.gateway.shards == [0, 1]
            await set_up(guilds[1])
            await discloses(guilds[1], "Split")
            # Private chats belong to shard 0, whose process has never heard of this server.
            owner = guilds[1].owner
            asked = guilds[1].slash(owner, "cases", place=guilds[1].private(owner))
            assert "#1" in (await eventually(lambda: guilds[1].answers(asked)))[0].buttons
        assert await cases(guilds[1]) == ["Last", "Split"]


def test_a_seat_keeps_its_own_shard_and_the_rest_are_dealt_evenly():
    assert split(3, [0, 2]) == {0: 0, 1: 0, 2: 2}
    assert split(6, [1, 2]) == {0: 1, 1: 1, 2: 2, 3: 2, 4: 1, 5: 2}


async def test_a_token_is_checked_without_a_session(server):
    found = await check_token(f"Bot {server.token}", api_url=server.url)
    assert found.reads_messages
    assert f"client_id={server.backend.application_id}" in found.invite_url

    server.gateway.content_intent = False
    assert not (await check_token(server.token, api_url=server.url)).reads_messages
    for wrong in ("wrong", "“pasted”"):
        with pytest.raises(ConfigError, match="Reset Token"):
            await check_token(wrong, api_url=server.url)
    assert server.gateway.identifies == 0


async def test_a_raid_is_gathered_into_lists_and_costs_no_request_for_each_member(server, guild, running):
    def numbers():
        return {number for shown in guild.posts(guild.room) for number in re.findall(r"#(\d+)", shown.text)}

    async with running():
        await set_up(guild)
        raiders = [guild.member(f"Raider {number}") for number in range(60)]
        for raider in raiders:
            guild.say(raider, RISK)
        await eventually(lambda: len(numbers()) == len(raiders))

    assert len(guild.posts(guild.room)) < len(raiders) / 2
    assert not any(server.requests(f"GET */members/{raider.id}") for raider in raiders)
