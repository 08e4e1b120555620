"""Slash commands, presses and private messages."""

import discord
from nightlight.core.card import Button, Card, Span
from nightlight.core.chat import Address

from tests.scenarios.test_alerts import said
from tests.scenarios.world import RISK


async def test_every_command_is_published_in_three_languages_and_works_in_private(bare):
    published = {one["name"]: one for one in bare.guild.backend.commands[None].values()}
    assert set(published) == {entry.name for entry in bare.service.menu}
    for command in published.values():
        assert command["contexts"] == [0, 1]
        for part in (command, *command["options"]):
            texts = [
                part["description"],
                *(part["description_localizations"][one] for one in ("zh-CN", "zh-TW")),
            ]
            assert all(1 < len(text) <= 100 for text in texts)
    assert (
        int(published["setup"]["default_member_permissions"]) == discord.Permissions(manage_guild=True).value
    )
    assert published["cases"]["default_member_permissions"] is None


async def test_every_command_is_answered_and_only_to_whoever_asked(world):
    for entry in world.service.menu:
        # A person has twenty commands a minute.
        world.skipped += 10
        answers = await world.command("admin", entry.name)
        assert answers, entry.name
        assert "went wrong" not in said(answers), entry.name
    assert len(world.public()) == 1


async def test_an_option_suggests_its_values(world):
    asked = world.guild.slash(world.people["admin"], "duty", focused="choice", choice="BACK")
    await world.settled()
    assert [choice["value"] for choice in asked.autocomplete_choices] == ["backup", "nobackup"]


async def test_discord_is_answered_before_any_work_begins(world, monkeypatch):
    invoke, acknowledged = world.service.invoke, []

    async def watched(invocation):
        acknowledged.append(list(world.guild.backend.interactions.values())[-1].responded)
        return await invoke(invocation)

    monkeypatch.setattr(world.service, "invoke", watched)
    await world.command("member", "help")
    await world.press("member", world.public()[0], "Opt out")
    assert acknowledged == [True, True]


async def test_a_chinese_client_is_answered_in_chinese_even_in_private(world):
    guild, member = world.guild, world.people["member"]
    answers = await world.answers(guild.slash(member, "help", place=guild.private(member), locale="zh-TW"))
    assert "請" in said(answers)


async def test_a_panel_replaces_itself_but_never_the_notice(world):
    [notice] = world.public()
    [panel] = await world.press("member", notice, "Opt out")
    [changed] = await world.press("member", panel, panel.buttons[0])

    assert changed.handle.message.id == panel.handle.message.id
    assert changed.text != panel.text
    assert world.public()[0].text == notice.text


async def test_a_members_words_are_ephemeral_in_a_private_chat_too(world):
    await world.set_admin("second", True)
    await world.say("second", RISK)
    [card] = world.cards("admin")
    [shown] = await world.press("admin", card, "Show")

    assert card.handle.message.channel_id == world.guild.private(world.people["admin"]).id
    assert RISK in shown.text
    assert shown.handle.message.is_ephemeral


async def test_a_pasted_command_works_in_private_and_its_secret_is_soon_deleted(world):
    await world.say("member", RISK)
    answers = await world.write("member", "/mydata")
    assert "messages of yours" in said(answers)

    await world.wait(2.1)
    assert world.inbox("member") == []


async def test_a_picture_with_no_words_still_gets_crisis_lines(world):
    guild, member = world.guild, world.people["member"]
    channel = guild.private(member)
    picture = guild.backend.store_attachments(channel.id, [("a.png", b"png")])
    await world.settled(guild.say(member, "", channel, attachments=picture))
    assert "findahelpline.com" in said(world.inbox("member"))


async def test_a_moderator_who_takes_no_private_messages_stops_no_alert(world):
    guild = world.guild
    await world.set_admin("second", True)
    await world.command("second", "duty", "on")
    guild.backend.delete_channel(guild.room.id)
    closed = f"/channels/{guild.private(world.people['second']).id}/messages"
    world.discord.env.inject_error("POST", closed, status=403, code=50007, times=None)
    await world.say("member", RISK)

    assert len(world.cards("admin")) == 1
    assert "cannot send alerts to Admin Two" in said(world.inbox("admin"))


async def test_a_card_past_every_limit_is_still_sent(world):
    twins = (Button("x" * 200, "same"), Button("y", "same"), Button("z", url="https://example.org"))
    card = Card((Span("Heading"), Span("\n"), Span("*😀" * 3000, foreign=True), Span("\nEnd")), (twins,))
    await world.discord.platform.send(Address(str(world.people["admin"].id)), card, "key")

    [sent] = world.inbox("admin")
    assert sent.text.startswith("Heading\n*😀")
    assert sent.text.endswith("…\nEnd")
    assert len(sent.buttons) == 3
