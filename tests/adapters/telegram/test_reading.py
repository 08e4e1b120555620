"""Every shape of group message reaches the right case, and nothing else opens one."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from nightlight.adapters.telegram.updates import Reader

from tests.bot_api.chats import units
from tests.scenarios.world import NAMES, ORDINARY, RISK, RISK_TOO, RISK_ZH

PHOTO = [{"file_id": "p", "file_unique_id": "p", "width": 1, "height": 1}]
CHANNEL = {"id": -1009990001, "type": "channel", "title": "Night Thoughts"}
BORROWED = "forwarded or quoted"


def by(user):
    return {"type": "user", "date": 1, "sender_user": user.json}


def paragraph(text):
    return {"type": "paragraph", "text": text}


@pytest.mark.parametrize(
    "fields",
    [
        {"photo": PHOTO, "caption": RISK_ZH},
        {"poll": {"id": "1", "question": RISK, "options": [{"text": "ok"}]}},
        {"checklist": {"title": "today", "tasks": [{"id": 1, "text": RISK}]}},
        {
            "rich_message": {
                "blocks": [paragraph(["I want to ", {"type": "bold", "text": "kill"}, " myself"])]
            }
        },
        {"caption": f"\ud83d {RISK}", "photo": PHOTO},
    ],
    ids=["caption", "poll", "checklist", "rich", "half an emoji"],
)
async def test_words_outside_plain_text_are_read(world, fields):
    await world.say("member", None, **fields)
    [card] = world.cards("admin")
    assert BORROWED not in card.text


async def test_a_caption_edited_into_a_crisis_alerts(world, server):
    server.edit(await world.say("member", None, photo=PHOTO, caption=ORDINARY), caption=RISK)
    await world.settle()
    assert len(world.cards("admin")) == 1


async def test_a_pin_or_a_link_preview_does_not_alert_twice(world, server):
    posted = await world.say("member", f"{RISK} https://example.org")
    await world.press("admin", world.cards("admin")[0], "Resolve")

    server.edit(posted, link_preview_options={"url": "https://example.org"})
    await world.say("other", None, pinned_message=posted)
    assert len(world.cards("admin")) == 1


async def test_quoting_a_message_of_this_chat_opens_no_case_on_whoever_replies(world):
    posted = await world.say("member", RISK)
    quote = {"text": RISK, "position": 0}
    await world.say("other", "oh", reply_to_message=posted, quote=quote)
    from_another_topic = {"origin": by(world.people["member"]), "chat": posted["chat"], "message_id": 1}
    await world.say("second", "oh", external_reply=from_another_topic, quote=quote)

    [card] = world.cards("admin")
    assert NAMES["member"] in card.text


async def test_other_peoples_words_are_marked_and_ones_own_forward_is_not(world, server):
    stranger, lead_in = server.user("Stranger"), "😢😢 a friend wrote:\n"
    block = {"type": "blockquote", "offset": units(lead_in), "length": units(RISK)}
    await world.say("member", lead_in + RISK, entities=[block])
    await world.say("other", "look", external_reply={"origin": by(stranger)}, quote={"text": RISK})
    await world.say("second", RISK, forward_origin=by(world.people["second"]))

    assert [BORROWED in card.text for card in world.cards("admin")] == [True, True, False]


async def test_forwarding_does_not_lift_the_authors_opt_out(world):
    await world.command("member", "optout")
    await world.say("other", RISK, forward_origin=by(world.people["member"]))
    assert world.cards("admin") == []


async def test_anonymous_senders_are_never_merged(world, server):
    group = world.group
    linked = {"is_automatic_forward": True, "forward_origin": {"type": "channel", "chat": CHANNEL}}
    for sender, fields in [
        (group.chat, {}),
        (group.chat, {}),
        (group.chat, {"author_signature": "Owl"}),
        (group.chat, {"author_signature": "Lark"}),
        (CHANNEL | {"id": -1009990002}, {}),
        (CHANNEL | {"id": -1009990003}, {}),
        (CHANNEL, linked),
        (CHANNEL, linked),
    ]:
        server.say(group, sender, RISK, **fields)
        await world.settle()
    server.say(group, group.chat, RISK_TOO, author_signature="Owl")
    await world.settle()

    cards = world.cards("admin")
    assert len(cards) == 8
    assert "Owl (Night Owls)" in cards[2].text
    assert not any(BORROWED in card.text for card in cards)


async def test_a_topic_is_named_linked_and_follows_the_community_until_it_has_its_own_setting(world, server):
    world.group.forum = True
    venting = server.open_topic(world.group, world.people["admin"], "Venting")
    games = server.open_topic(world.group, world.people["admin"], "Games")
    await world.say("admin", "/threshold here off", topic=games)
    await world.say("other", RISK, topic=games)
    posted = await world.say("member", RISK, topic=venting)

    [card] = world.cards("admin")
    assert "Night Owls › Venting" in card.text
    link = f"https://t.me/c/{str(world.group.id)[4:]}/{venting}/{posted['message_id']}"
    assert link in [entity.get("url") for entity in card.handle[0].entities]

    await world.command("admin", "words", "excuse kill myself")
    await world.say("second", RISK, topic=venting)
    assert len(world.cards("admin")) == 1


async def test_a_command_typed_in_the_group_is_screened_and_answered_only_in_private(world):
    await world.say("member", f"/check {RISK}")
    assert len(world.cards("admin")) == 1
    assert "findahelpline.com" in world.inbox("member")[0].text
    assert len(world.public()) == 1


async def test_commands_that_may_be_for_another_bot_are_left_alone(world, server):
    for text in ("/help", "/start", "/optout@other_bot", "/roll 2d6"):
        await world.say("member", text)
    await world.say("member", "/optout", forward_origin=by(world.people["other"]))
    assert world.inbox("member") == []

    await world.say("member", f"/HELP@{server.bot.username}")
    assert len(world.inbox("member")) == 1


async def test_any_private_message_gets_crisis_lines_and_a_service_message_gets_nothing(world, server):
    member = world.people["member"]
    server.write(member, message_auto_delete_timer_changed={"message_auto_delete_time": 60})
    for fields in ({"sticker": {"file_id": "s"}}, {"voice": {"file_id": "v"}}, {"text": "/claim 1"}):
        server.write(member, **fields)
    await world.settle()
    assert [seen.buttons for seen in world.inbox("member")] == [["Ask a moderator"]] * 3


@given(st.text(), st.text(min_size=1).map(str.strip).filter(bool), st.text())
def test_a_blockquote_is_parted_exactly_from_the_words_around_it(before, quoted, after):
    entity = {"type": "blockquote", "offset": units(before), "length": units(quoted)}
    message = {"message_id": 1, "date": 1, "chat": {"id": -1, "type": "group"}, "from": {"id": 2}}
    message |= {"text": before + quoted + after, "entities": [entity]}

    [(_, read)] = Reader("bot", []).read([{"update_id": 1, "edited_message": message}])
    assert read.borrowed == quoted
    assert read.text == f"{before.strip()}\n{after.strip()}".strip()
