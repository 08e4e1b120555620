"""What a member can do, on every platform."""

from .test_alerts import said
from .world import NAMES, ORDINARY, RISK, RISK_TOO, URGENT


async def test_opting_out_on_the_notice_stops_all_reading_and_outlives_erasure(world):
    [notice] = world.public()
    assert "I don't read your messages" in said(await world.press("member", notice, "Opt out"))
    await world.command("member", "forget")
    await world.say("member", URGENT)
    assert world.cards("admin") == []

    await world.command("member", "optin")
    await world.say("member", RISK)
    assert len(world.cards("admin")) == 1
    assert [one.text for one in world.public()] == [notice.text]


async def test_a_private_word_gets_crisis_lines_first_and_moderators_hear_nothing(world):
    await world.command("admin", "settings", "region GB")
    for [answer] in (await world.write("member", ORDINARY), await world.command("member", "check", RISK)):
        assert "116 123" in "".join(answer.text.split("\n")[:2])
        assert answer.buttons == ["Ask a moderator"]
    assert "stood out" in answer.text
    assert "0." not in answer.text
    assert world.cards("admin") == []


async def test_asking_a_moderator_shows_what_is_shared_and_keeps_the_member_told(world):
    [answer] = await world.write("member", "could somebody talk with me")
    [offer] = await world.press("member", answer, "Ask a moderator")
    assert "could somebody talk with me" in offer.text
    assert world.cards("admin") == []

    await world.press("member", offer, "Send")
    card = world.cards("admin")[0]
    assert "Asked for a moderator" in card.text
    await world.wait(5.1)
    assert "has answered yet" in world.inbox("member")[-1].text
    await world.press("admin", card, "Claim")
    assert "has your message" in world.inbox("member")[-1].text


async def test_self_check_is_rare_and_truthful_about_who_else_knows(world):
    await world.command("member", "selfcheck", "on")
    await world.say("member", RISK)
    await world.say("member", RISK_TOO)
    [note] = [one for one in world.inbox("member") if "just posted" in one.text]
    assert "The moderators can see" in note.text

    await world.command("member", "optout")
    await world.say("member", URGENT)
    assert "I have told nobody else" in world.inbox("member")[-1].text
    assert len(world.cards("admin")) == 1


async def test_forget_leaves_moderators_a_nameless_withdrawn(world):
    await world.say("member", RISK)
    assert "messages of yours (1)" in said(await world.command("member", "mydata"))

    await world.command("member", "forget")
    [card] = world.cards("admin", "Case #1")
    assert "withdrawn" in card.text
    assert NAMES["member"] not in card.text
    assert "nothing stored" in said(await world.command("member", "mydata"))


async def test_a_change_of_coverage_is_announced_and_then_holds(world):
    await world.command("admin", "settings", "coverage opt-in")
    [notice] = world.public()
    await world.say("member", RISK)
    assert world.cards("admin") == []

    await world.press("member", notice, "Include me")
    await world.say("member", RISK_TOO)
    assert len(world.cards("admin")) == 1
