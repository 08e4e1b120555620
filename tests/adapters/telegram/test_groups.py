"""Setting up, being removed, becoming a supergroup, and the moderators' own group."""

import pytest

from tests.bot_api import eventually
from tests.scenarios.world import RISK, RISK_TOO


def told(world, who="admin"):
    return "\n".join(seen.text for seen in world.inbox(who))


@pytest.mark.parametrize("anonymous", [False, True])
async def test_an_admin_who_cannot_be_reached_gets_a_start_link_in_the_topic(bare, server, anonymous):
    admin, group = bare.people["admin"], bare.group
    admin.started, group.forum = False, True
    topic = server.open_topic(group, admin, "Admin")
    server.say(group, group.chat if anonymous else admin, "/setup", topic=topic)
    await bare.settle()
    [invitation] = server.inbox(group)
    assert invitation.topic == topic

    link = invitation.buttons["Continue in private"]["url"]
    server.follow(bare.people["member"], link)
    await bare.settle()
    assert "Only this community's admins" in told(bare, "member")

    server.follow(admin, link)
    server.say(group, bare.people["member"], RISK)
    await bare.settle()
    assert server.inbox(group)[-1].pinned
    assert len(bare.cards("admin")) == 1


async def test_a_made_up_start_link_sets_nothing_up(bare, server):
    for chat in ("@elsewhere", "-1", bare.people["member"].id):
        [answer] = await bare.write("member", f"/start setup_{chat}")
        assert "Only this community's admins" in answer.text


async def test_privacy_mode_stops_the_set_up_until_it_is_fixed(bare, server):
    server.set_status(bare.group, server.bot, "member")
    stopped = (await bare.command("admin", "setup"))[-1]
    assert "/setprivacy" in stopped.text
    assert bare.public() == []

    server.privacy_mode = False
    await bare.press("admin", stopped, "Try again")
    await bare.say("member", RISK)
    assert len(bare.cards("admin")) == 1
    assert "could not pin" in told(bare)


async def test_admins_hear_when_the_bot_is_demoted_or_removed_and_it_resumes_when_back(world, server):
    server.set_status(world.group, server.bot, "member")
    await eventually(lambda: "cannot see ordinary messages" in told(world))
    server.set_status(world.group, server.bot, "kicked")
    await eventually(lambda: "no longer in this community" in told(world))

    server.set_status(world.group, server.bot, "administrator")
    await world.say("member", RISK)
    assert len(world.cards("admin")) == 1


@pytest.mark.parametrize("announce", [True, False], ids=["announced", "only an error tells"])
async def test_a_group_that_becomes_a_supergroup_keeps_its_cases_and_opt_outs(bare, server, announce):
    admin, *members = bare.people.values()
    bare.group = old = server.group("Small", admins=[admin], members=members, kind="group")
    await bare.command("admin", "setup")
    await bare.command("other", "optout")
    await bare.say("member", RISK)

    with server.lock:
        server.say(old, bare.people["second"], RISK)
        bare.group = server.upgrade(old, announce=announce)
        for who in ("other", "member"):
            server.say(bare.group, bare.people[who], RISK_TOO)
    await bare.settle()

    first, _ = bare.cards("admin")
    assert RISK_TOO in (await bare.press("admin", first, "Show"))[0].text
    assert "Opt out" in bare.public()[0].buttons
    assert "no longer" not in told(bare)


async def test_one_forbidden_chat_stops_no_other_alert(world, server):
    await world.set_admin("second", True)
    await world.command("second", "duty", "on")
    world.people["admin"].blocked = True
    await world.say("member", RISK)

    assert len(world.cards("second")) == 1
    assert "I cannot send alerts to Admin One" in told(world, "second")


async def test_a_bot_that_is_refused_the_members_still_knows_the_admins(world, server):
    server.fail("getChatMember", 400, times=100)
    await world.wait(60)
    await world.say("member", RISK)
    assert len(world.cards("admin")) == 1


async def test_menus_offer_members_nothing_in_groups(world, server):
    await eventually(lambda: len(server.menus) == 4)
    assert {scope for scope, _ in server.menus} == {"all_private_chats", "all_chat_administrators"}
    assert "check" in server.menus["all_private_chats", "zh"]
    assert not {"check", "help", "optout"} & set(server.menus["all_chat_administrators", ""])


class TestModeratorsGroup:
    @pytest.fixture
    async def room(self, world, server):
        await world.set_admin("second", True)
        return server.group("Staff", admins=[world.people["admin"]], members=[world.people["second"]])

    async def choose(self, world, room):
        world.server.say(room, world.people["admin"], "/team group")
        await world.settle()
        return world.inbox("admin")[-1].text

    async def test_a_public_one_or_one_with_an_unknown_reader_is_refused(self, world, server, room):
        room.username = "owl_staff"
        assert "I won't send alerts" in await self.choose(world, room)
        room.username = None
        server.set_status(room, server.user("Somebody"), "member")
        assert "I won't send alerts" in await self.choose(world, room)

    async def test_cards_go_there_and_words_only_to_whoever_presses_show(self, world, server, room):
        await self.choose(world, room)
        await world.say("member", RISK)
        [card] = server.inbox(room)

        second = world.people["second"]
        second.started = False
        press = server.press(second, card, "Show")
        await world.settle()
        server.follow(second, press.url)
        server.press(second, card, "Show")
        await world.settle()
        assert RISK in told(world, "second")
        assert server.inbox(room) == [card]
        assert RISK not in card.text

    async def test_a_case_about_one_of_its_readers_goes_around_it(self, world, server, room):
        await self.choose(world, room)
        await world.say("second", RISK)
        assert server.inbox(room) == []
        assert len(world.cards("admin")) == 1

    @pytest.mark.parametrize("trouble", ["joined", "kicked"])
    async def test_alerts_go_private_once_it_is_exposed_or_gone(self, world, server, room, trouble):
        await self.choose(world, room)
        server.set_status(
            room, *((world.people["other"], "member") if trouble == "joined" else (server.bot, "kicked"))
        )
        await world.say("member", RISK)

        assert server.inbox(room) == []
        assert len(world.cards("admin")) == 1
        assert "sending alerts privately instead" in told(world)
