"""What is read in a server, and whose words it is taken for."""

from datetime import UTC, datetime, timedelta

import pytest
from simcord.backend import serializers

from tests.scenarios.test_alerts import said
from tests.scenarios.world import NAMES, ORDINARY, RISK, RISK_TOO, URGENT


def by_webhook(world, text, name):
    backend, channel = world.guild.backend, world.guild.general
    hook = next(iter(backend.webhooks.values()), None) or backend.create_webhook(
        channel.id, "Proxy", backend.bot_user.id
    )
    return backend.create_message(
        channel.id, hook.webhook_user_id, text, webhook_id=hook.id, author_name=name
    )


def proxied(world, who, typed, reposted):
    original = world.guild.say(world.people[who], typed)
    repost = by_webhook(world, reposted, "Robin")
    world.guild.backend.delete_message(original.channel_id, original.id)
    return repost


def announce_unchanged(world, message):
    world.guild.backend.emit("MESSAGE_UPDATE", serializers.message_payload(world.guild.backend, message))


async def test_a_pin_or_a_link_preview_does_not_alert_twice(world):
    posted = await world.say("member", f"{RISK} https://example.com")
    await world.press("admin", world.cards("admin")[0], "Resolve")

    world.guild.backend.set_pinned(posted.channel_id, posted.id, True)
    posted.embeds = [{"title": "Example", "description": URGENT}]
    await world.settled(announce_unchanged(world, posted))
    assert len(world.cards("admin")) == 1


async def test_pinning_a_message_from_before_set_up_does_not_have_it_read(bare):
    posted = await bare.say("member", RISK)
    await bare.command("admin", "setup")
    await bare.settled(announce_unchanged(bare, posted))
    posted.edited_timestamp = (datetime.now(UTC) - timedelta(days=90)).isoformat()
    await bare.settled(announce_unchanged(bare, posted))
    assert bare.cards("admin") == []


async def test_an_edit_of_a_message_from_before_a_restart_is_read(world):
    posted = await world.say("member", ORDINARY)
    await world.restart()
    await world.edit(posted, RISK)
    assert len(world.cards("admin")) == 1


async def test_markup_in_a_name_and_the_longest_message_break_nothing_and_ping_nobody_else(world):
    guild = world.guild
    name = "||**@everyone** [x](https://a.b) `"
    text = f"{RISK}. @everyone <@{guild.owner.id}> <@&{guild.everyone.id}>\n```\n" + "*_|\n" * 1000
    await world.settled(guild.say(guild.member("zed", global_name=name), text[:2000]))
    long = await world.settled(guild.say(guild.member("why"), ORDINARY))
    # A member with Nitro can write twice what a bot can.
    long.content, long.edited_timestamp = text[:4000], guild.backend.now_iso()
    await world.settled(announce_unchanged(world, long))

    first, second = world.cards("admin")
    assert name in first.text
    shown = await world.press("admin", second, "Show")
    assert said(shown).count("*_|") >= text[:4000].count("*_|") - 2
    for one in (first, second, *shown):
        message = one.handle.message
        assert not (message.mention_everyone or message.ping_user_ids)
        assert set(message.ping_role_ids) <= {guild.role_named("Nightlight on duty").id}


async def test_the_push_preview_has_the_level_and_neither_name_nor_words(world):
    guild = world.guild
    await world.say("member", URGENT)
    [card] = guild.cards()
    assert card.text.split("\n")[0] == "🔴 Urgent · case #1"
    assert card.message.content.endswith(f"<@&{guild.role_named('Nightlight on duty').id}>")
    assert "\n" not in card.message.content
    assert f"||{NAMES['member']} (@member)||" in card.markdown


@pytest.mark.parametrize("left_out", ["channel", "category"])
async def test_a_thread_follows_the_settings_of_its_channel_and_category(world, left_out):
    guild, member = world.guild, world.people["member"]
    category = guild.channel("Support", type=4)
    channel = guild.channel("venting", parent_id=category.id)
    thread = guild.backend.create_thread(channel.id, "a hard week", member.id)
    picked = {"channel": channel, "category": category}[left_out]
    await world.answers(guild.slash(world.people["admin"], "threshold", level="off", channel=picked))
    await world.settled(guild.say(member, RISK, thread))
    assert world.cards("admin") == []

    await world.answers(guild.slash(world.people["admin"], "threshold", level="here on", place=thread))
    await world.settled(guild.say(member, RISK_TOO, thread))
    [card] = world.cards("admin")
    assert "#venting" in card.text
    assert "a hard week" not in card.text


async def test_a_thread_that_the_bot_was_never_told_of_follows_its_channel_too(world):
    guild, member = world.guild, world.people["member"]
    await world.answers(guild.slash(world.people["admin"], "threshold", level="here off"))
    thread = guild.backend.create_thread(guild.general.id, "old", member.id, broadcast=False)
    await world.settled(guild.say(member, RISK, thread))
    assert world.cards("admin") == []


@pytest.mark.parametrize("renamed", [False, True])
async def test_the_title_of_a_forum_post_is_read_and_only_show_reveals_it(world, renamed):
    backend, member = world.guild.backend, world.people["member"]
    forum = world.guild.channel("help", type=15)
    starter = backend.prepare_message(forum.id, member.id, "that is all")
    post = backend.create_thread(
        forum.id, ORDINARY if renamed else RISK, member.id, message_id=starter.id, broadcast=False
    )
    starter.channel_id = post.id
    backend.announce_thread_create(post)
    await world.settled(backend.commit_message(starter))
    if renamed:
        await world.settled(backend.edit_channel(post.id, {"name": RISK}))

    [card] = world.cards("admin")
    assert RISK not in card.text
    assert RISK in said(await world.press("admin", card, "Show"))


@pytest.mark.parametrize(
    ("text", "borrowed"),
    [
        (f"> {RISK}", False),
        (f">>> today\n{RISK}", False),
        (f"||{RISK}||", False),
        (f"> {RISK}\nsaw this today", True),
    ],
)
async def test_a_disclosure_alerts_however_it_is_formatted(world, text, borrowed):
    await world.say("member", text)
    [card] = world.cards("admin")
    assert ("forwarded or quoted" in card.text) == borrowed


async def test_quoting_or_forwarding_someone_does_not_lift_their_opt_out(world):
    guild, other = world.guild, world.people["other"]
    await world.command("member", "optout")
    posted = await world.say("member", RISK)
    guild.refer(other, posted, f"> {RISK}\nI am here if you need me")
    guild.refer(other, posted, f"> {RISK}")
    await world.settled(guild.refer(other, posted, forward=True))
    await world.restart()
    await world.settled(guild.refer(other, posted, forward=True))
    assert world.cards("admin") == []


async def test_a_proxys_repost_is_one_case_about_the_member_who_typed_it(world):
    repost = await world.settled(proxied(world, "member", f"r: {RISK}", RISK))
    [card] = world.cards("admin")
    assert NAMES["member"] in card.text

    await world.edit(repost, URGENT)
    assert "Urgent · case #1" in world.cards("admin")[-1].text
    assert str(repost.id) in world.guild.cards()[-1].markdown


async def test_a_proxy_does_not_get_round_an_opt_out(world):
    await world.command("member", "optout")
    await world.settled(proxied(world, "member", f"[{RISK}]", RISK))
    await world.settled(proxied(world, "member", RISK_TOO, RISK_TOO))
    assert world.cards("admin") == []


async def test_two_personas_of_one_webhook_are_two_people_and_neither_is_a_bystander(world):
    await world.command("member", "optout")
    world.guild.say(world.people["member"], f"sometimes {RISK}")
    await world.settled(by_webhook(world, RISK, "Robin"))
    await world.settled(by_webhook(world, RISK_TOO, "Sam"))
    first, second = world.cards("admin")
    assert ("case #1" in first.text, "Robin" in first.text) == (True, True)
    assert ("case #2" in second.text, "Sam" in second.text) == (True, True)


async def test_other_bots_and_the_moderators_own_channel_are_not_read(world):
    guild = world.guild
    guild.say(guild.member("Lyrics", bot=True), RISK)
    guild.say(world.people["admin"], RISK, guild.room)
    thread = guild.backend.create_thread(guild.room.id, "case 1", world.people["admin"].id)
    await world.settled(guild.say(world.people["admin"], RISK_TOO, thread))
    assert "no open cases" in said(await world.answers(guild.slash(guild.owner, "cases")))
