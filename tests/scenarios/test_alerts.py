"""From a member's message to a closed case, on every platform."""

from .world import DISTRESS, DISTRESS_TOO, NAMES, ORDINARY, RISK, RISK_TOO, RISK_ZH, URGENT


def said(answers):
    return "\n".join(answer.text for answer in answers)


async def test_nothing_is_read_until_an_admin_has_set_up_and_members_are_told(bare):
    await bare.say("member", RISK)
    assert "Only this community's admins" in said(await bare.command("member", "setup"))
    assert bare.public() == []

    assert "Nightlight is on" in said(await bare.command("admin", "setup"))
    [notice] = bare.public()
    assert "Opt out" in notice.buttons
    assert bare.cards("admin") == []


async def test_a_disclosure_becomes_one_private_card_that_survives_a_restart(world):
    await world.say("other", ORDINARY)
    for text in (RISK_ZH, RISK, RISK_TOO):
        await world.say("member", text)

    [card] = world.cards("admin")
    assert NAMES["member"] in card.text
    assert "不想活" not in card.text
    assert card.buttons == ["Show", "Claim", "Resolve", "False alarm"]
    assert len(world.public()) == 1
    assert world.inbox("member") == []

    await world.restart()
    shown = said(await world.press("admin", card, "Show"))
    assert RISK_ZH in shown
    assert RISK_TOO in shown
    assert "findahelpline.com" in said(await world.press("admin", card, "Claim"))
    assert f"Claimed by {NAMES['admin']}" in world.cards("admin")[0].text
    await world.press("admin", card, "Resolve")
    assert "Resolved by" in world.cards("admin")[0].text


async def test_a_case_never_swallows_a_new_crisis(world):
    await world.say("member", RISK)
    await world.say("member", URGENT)
    first, second = world.cards("admin")
    assert "Urgent" in second.text
    assert "graver" in second.text

    await world.press("admin", first, "False alarm")
    assert all("false alarm" in card.text for card in world.cards("admin"))
    await world.say("member", RISK_TOO)
    assert "case #2" in world.cards("admin")[-1].text


async def test_an_unclaimed_alert_reaches_the_backup_and_one_claim_wins(world):
    await world.set_admin("second", True)
    await world.command("second", "duty", "backup")
    await world.say("member", URGENT)
    await world.wait(4)
    assert not any("Nobody has claimed" in card.text for card in world.cards("second"))

    await world.wait(1.1)
    card = world.cards("second")[-1]
    assert "Nobody has claimed" in card.text
    assert "If it is happening now" in said(await world.press("second", card, "Claim"))
    assert f"{NAMES['second']} has already claimed" in said(await world.press("admin", card, "Claim"))
    assert all(f"Claimed by {NAMES['second']}" in one.text for one in world.cards("admin"))


async def test_members_and_former_moderators_can_open_nothing(world):
    await world.set_admin("second", True)
    await world.command("second", "duty", "on")
    await world.say("member", RISK)
    card = world.cards("second")[0]
    await world.set_admin("second", False)

    for who in ("other", "second"):
        for answers in (await world.press(who, card, "Show"), await world.command(who, "cases")):
            assert "Only this community's moderators" in said(answers)
            assert RISK not in said(answers)
    await world.say("other", RISK_TOO)
    assert len(world.cards("admin")) == 2
    assert not any("case #2" in one.text for one in world.cards("second"))


async def test_a_case_about_a_moderator_is_hidden_from_them(world):
    await world.set_admin("second", True)
    await world.command("second", "duty", "on")
    await world.say("second", RISK)

    [card] = world.cards("admin")
    assert world.cards("second") == []
    assert "no open cases" in said(await world.command("second", "cases"))
    assert "no such case" in said(await world.press("second", card, "Show"))


async def test_an_edit_into_a_crisis_alerts_and_an_unchanged_one_does_not(world):
    posted = await world.say("member", ORDINARY)
    await world.edit(posted, RISK)
    [card] = world.cards("admin")
    await world.press("admin", card, "Resolve")

    await world.edit(posted, RISK)
    assert len(world.cards("admin")) == 1


async def test_a_card_says_when_the_words_were_forwarded(world):
    await world.forward("member", RISK)
    assert "forwarded or quoted" in world.cards("admin")[0].text


async def test_a_long_message_full_of_markup_alerts_and_is_shown_as_text(world):
    text = (
        f"@everyone <b>[x](https://example.com) ```\n{RISK}. "
        + "We talked about the garden for a while. " * 45
    )
    await world.say("member", text)
    assert "<b>[x](" in said(await world.press("admin", world.cards("admin")[0], "Show"))


async def test_repeated_distress_wakes_nobody_and_is_in_the_digest(world):
    await world.say("other", DISTRESS)
    await world.say("member", DISTRESS)
    await world.say("member", DISTRESS_TOO)
    assert world.cards("admin") == []

    await world.wait(24 * 60)
    [digest] = world.cards("admin", "Daily digest")
    assert digest.buttons == ["#1"]
    assert NAMES["member"] in said(await world.press("admin", digest, "#1"))


async def test_a_drill_goes_through_the_whole_chain(world):
    await world.command("admin", "test", "drill")
    [card] = world.cards("admin")
    assert "This is a drill" in card.text
    assert "is yours" in said(await world.press("admin", card, "Claim"))


async def test_charts_arrive_as_pictures(world):
    await world.say("member", RISK)
    for name in ("preview", "stats"):
        assert any(answer.has_file for answer in await world.command("admin", name))
