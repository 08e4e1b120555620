"""Nothing is confirmed before it is safe, and no failure or slow command stops the reading."""

import asyncio

import pytest
from nightlight.adapters.telegram import exchanges, polling
from nightlight.adapters.telegram.standalone import check_token, serve_telegram
from nightlight.bot.service import Service
from nightlight.core.errors import ConfigError, PlatformError, StorageError

from tests.bot_api import BotApiServer, Fault, eventually
from tests.scenarios.world import ORDINARY, RISK


async def test_an_update_is_not_confirmed_while_the_database_fails(world, server, monkeypatch):
    failures = []

    async def screen(messages):
        failures.append(messages)
        raise StorageError("the disk is full")

    with monkeypatch.context() as patch:
        patch.setattr(world.service, "screen", screen)
        server.say(world.group, world.people["member"], RISK)
        await eventually(lambda: len(failures) > 2)
        assert len(server.unconfirmed) == 1
    await world.settle()
    assert len(world.cards("admin")) == 1


async def test_malformed_updates_block_nothing_and_leave_no_words_in_the_log(world, server, caplog):
    chat, sender = world.group.chat, world.people["other"].json
    with server.lock:
        for message in (7, {"text": "my secret"}, {"chat": chat, "from": sender, "text": ["my secret"]}):
            server.push(message=message)
        server.push(callback_query={"data": "nl:show:1 1"})
        server.push(my_chat_member={"chat": chat})
        server.say(world.group, world.people["member"], RISK)
    await world.settle()
    assert len(world.cards("admin")) == 1
    assert "malformed" in caplog.text
    assert "my secret" not in caplog.text


async def test_a_message_that_breaks_screening_takes_no_other_and_is_reported(world, server, monkeypatch):
    real = world.service.screen

    async def screen(messages):
        assert all(message.text != "poison" for message in messages)
        return await real(messages)

    monkeypatch.setattr(world.service, "screen", screen)
    with server.lock:
        for text in ("poison", RISK):
            server.say(world.group, world.people["member"], text)
    await world.settle()
    assert len(world.cards("admin")) == 1
    assert any("kept me from reading a message" in one.text for one in world.inbox("admin"))


async def test_outages_a_rival_and_a_webhook_are_survived_and_logged(world, server, caplog):
    server.fail("getUpdates", 409)
    server.fail("getUpdates", 200, body='{"ok": true, "result": [{"text": "my secret')
    server.fail("getUpdates", 502, body="<html>Bad Gateway</html>")
    server.fail("getUpdates", 404)
    server.webhook = "https://example.org/hook"
    await world.say("member", RISK)

    assert len(world.cards("admin")) == 1
    assert "another program is polling" in caplog.text
    assert "A webhook was set" in caplog.text
    assert "my secret" not in caplog.text
    assert server.token not in caplog.text


async def test_a_backlog_keeps_its_order_around_set_up_and_opting_out(bare, server):
    await bare.disconnect()
    admin, second, member, other = bare.people.values()
    server.say(bare.group, second, RISK)
    server.say(bare.group, admin, "/setup")
    server.write(other, "/optout")
    server.say(bare.group, other, RISK)
    server.say(bare.group, member, RISK)
    await bare.restart()
    await bare.settle()

    [card] = bare.cards("admin")
    assert member.name in card.text
    assert "case #1" in card.text


@pytest.mark.parametrize("chatter", [0, 350], ids=["quiet", "busy"])
async def test_a_hanging_reply_holds_up_no_alert(world, server, chatter):
    other = world.people["other"]
    server.fail("sendMessage", chat=other, hang=600)
    server.write(other, "hello?")
    await eventually(lambda: not server.faults)
    for _ in range(chatter):
        server.say(world.group, other, ORDINARY)
    server.say(world.group, world.people["member"], RISK)

    await eventually(lambda: world.cards("admin"))
    assert world.inbox("other") == []


async def test_a_press_that_was_cut_off_is_taken_up_by_the_next_start(world, server, monkeypatch):
    monkeypatch.setattr(exchanges, "PATIENCE", 0.1)
    [panel] = await world.command("member", "privacy")
    server.fail("getChatMember", hang=600)
    press = server.press(world.people["member"], panel.handle[0], "Opt out")
    await eventually(lambda: not server.faults)
    server.say(world.group, world.people["other"], RISK)
    await eventually(lambda: world.cards("admin"))
    assert not press.answered

    await world.restart()
    await world.say("member", RISK)
    [replaced] = world.inbox("member")
    assert "don't read your messages" in replaced.text
    assert len(world.cards("admin")) == 1


async def test_replies_are_retried_and_stay_in_order(world, server):
    member = world.people["member"]
    server.fail("sendMessage", 502, chat=member)
    server.fail("sendMessage", 429, chat=member)
    server.write(member, "/optout")
    server.write(member, "/optin")
    await world.settle()
    assert ["don't read" in seen.text for seen in world.inbox("member")] == [True, False]


async def test_a_card_outlasts_a_429_and_a_server_error(world, server):
    server.fail("sendMessage", 500)
    server.fail("sendMessage", 429, retry_after=1)
    await world.say("member", RISK)
    for _ in range(3):
        await world.wait(1)
    assert len(world.cards("admin")) == 1


async def test_a_crowd_of_private_messages_is_answered_within_the_rate_limits(world, server):
    server.enforce_rates = True
    crowd = [server.user(f"Person {number}") for number in range(35)]
    for person in crowd:
        server.write(person, "/help")
    await world.settle()
    assert all(len(server.inbox(person)) == 1 for person in crowd)
    assert server.throttled == 0


async def test_one_persons_flood_is_cut_short_but_their_opt_out_counts(world, server, monkeypatch):
    monkeypatch.setattr(exchanges, "MOST_OPEN", 3)
    with server.lock:
        for text in (*["hello"] * 50, "/optout"):
            server.write(world.people["member"], text)
    await world.say("member", RISK)
    assert len(world.inbox("member")) == 4
    assert world.cards("admin") == []


async def test_a_server_without_the_cosmetic_methods_will_do(bare, server):
    missing = ("setMyCommands", "pinChatMessage", "deleteWebhook", "getWebhookInfo")
    server.chaos = lambda method, _: Fault(404) if method in missing else None
    await bare.restart()
    await bare.command("admin", "setup")
    await bare.say("member", RISK)
    server.press(bare.people["admin"], bare.cards("admin")[0].handle[0], "Claim")
    await eventually(lambda: "Claimed by" in bare.cards("admin")[0].text)


async def test_a_standby_sends_nothing_and_takes_over_when_the_leader_goes(world, server, monkeypatch):
    monkeypatch.setattr(polling, "STANDBY_SECONDS", 0.05)
    standby = Service.open(world.settings, world.detector)
    serving = asyncio.create_task(serve_telegram(standby, server.token, api_url=server.url))
    await eventually(lambda: standby.desk.platforms and standby.desk.platforms["telegram"].listening)
    assert not standby.desk.platforms["telegram"].holds(str(world.group.id))

    await world.disconnect()
    await world.service.stop()
    world.service, world.serving = standby, serving
    await world.say("member", RISK)
    assert len(world.cards("admin")) == 1


async def test_a_revoked_token_ends_the_run_and_names_the_fix(bare, server):
    await bare.disconnect()
    # More than once: the last poll before disconnecting may still arrive, and take one.
    server.fail("getUpdates", 401, times=10)
    with pytest.raises(ConfigError, match="@BotFather"):
        await serve_telegram(bare.service, server.token, api_url=server.url)


async def test_checking_a_token_names_each_fix_and_never_the_token():
    with BotApiServer() as server:
        account = await check_token(server.token, api_url=f"{server.url}/")
        assert (account.username, account.privacy_mode) == (server.bot.username, True)
        for token, url, fix in [
            ("123:wrong-secret", server.url, "NIGHTLIGHT_TELEGRAM_TOKEN"),
            ('"123:wrong-secret"', server.url, "stray character"),
            ("123:wrong-secret", f"{server.url}/elsewhere", "NIGHTLIGHT_TELEGRAM_API_URL"),
            ("123:wrong-secret", server.url.removeprefix("http://"), "NIGHTLIGHT_TELEGRAM_API_URL"),
        ]:
            with pytest.raises(ConfigError, match=fix) as refusal:
                await check_token(token, api_url=url)
            assert "wrong-secret" not in str(refusal.value)
        server.fail("getMe", 502)
        with pytest.raises(PlatformError):
            await check_token(server.token, api_url=server.url)
