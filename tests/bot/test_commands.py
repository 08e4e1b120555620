"""What admins and moderators do by command."""

import asyncio
import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from nightlight.bot.commands.catalogue import COMMANDS
from nightlight.bot.wording import LANGUAGES, wording
from nightlight.core.chat import Invocation, Person, Rights
from nightlight.core.ports import Trouble
from nightlight.core.store.schema import cases

from tests.scenarios.test_alerts import said
from tests.scenarios.world import NAMES, ORDINARY, RISK, RISK_TOO, URGENT


async def invoke(world, who, name, args="", **fields):
    """As an adapter would, with whatever a client or a forged button can send."""
    reply = await world.service.invoke(Invocation("console", Person(who, NAMES[who]), name, args, **fields))
    await world.service.settle()
    return reply


def text_of(reply):
    return "\n".join([reply.toast, *(card.text for card in reply.cards)])


async def test_the_tour_asks_everything_with_buttons(world):
    await world.set_admin("second", True)
    question = world.inbox("admin")[-1]
    for label in (
        "English",
        "Hong Kong",
        "Use the region's lines",
        "Next ›",
        "Rules",
        NAMES["second"],
        "Next ›",
    ):
        [question] = await world.press("admin", question, label)
    await world.press("admin", question, "Run a drill")
    await world.wait(5.1)

    assert "This is a drill" in world.cards("second")[0].text
    panel = said(await world.command("admin", "settings"))
    assert "Asia/Hong_Kong" in panel
    assert "Coverage: Rules" in panel
    assert "Allow the models" in world.public()[0].buttons


async def test_set_up_stops_and_names_the_fix_when_the_bot_cannot_read(world, monkeypatch):
    async def blind(chat):
        return [Trouble.PRIVACY_MODE]

    monkeypatch.setattr(world.platform, "diagnose", blind)
    assert "/setprivacy" in said(await world.command("admin", "setup"))
    assert "is not being screened" in said(await world.command("admin", "status"))
    await world.wait(1)
    await world.wait(1)
    assert len(world.cards("admin", "Nightlight needs you")) == 1


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("QUIET", "Quiet (risk 0.7"),
        ("0.6", "risk 0.6, urgent 0.5"),
        ("ｒｉｓｋ　０．６", "risk 0.6"),
        ("risk=0,45 urgent .3", "risk 0.45, urgent 0.3"),
        ("60", "Nothing was changed"),
        ("0.99", "Nothing was changed"),
        ("off", "Nothing was changed"),
    ],
)
async def test_a_threshold_is_read_as_people_type_it(world, typed, shown):
    assert shown in said(await world.command("admin", "threshold", typed))


async def test_a_thread_inherits_from_its_channel_unless_it_has_its_own_setting(world):
    await invoke(world, "admin", "threshold", "here off", chat="community", channels=("vent",), place="vent")
    await world.say("member", RISK, channels=("thread", "vent"))
    assert world.cards("admin") == []

    await invoke(world, "admin", "threshold", "here on", chat="community", channels=("thread", "vent"))
    await world.say("member", RISK, channels=("thread", "vent"))
    assert len(world.cards("admin")) == 1


async def test_phrases_are_added_excused_and_undone(world):
    await world.command("admin", "words", "excuse kill myself")
    await world.say("member", RISK)
    [listing] = await world.command("admin", "words", "urgent the last bus | 最后一班车")
    await world.say("member", "我要去坐最後一班車了")
    [card] = world.cards("admin")
    assert "Urgent" in card.text
    assert "this community's list" in card.text

    await world.press("admin", listing, "Undo the last change")
    await world.say("other", "taking the last bus")
    assert len(world.cards("admin")) == 1
    assert "at most 100" in said(await world.command("admin", "words", "add " + "x" * 101))
    assert "2,000" in said(
        await world.command("admin", "words", "add " + "|".join(f"w{n}" for n in range(2000)))
    )


async def test_a_trial_week_sends_only_urgent_alerts_and_then_ends(world):
    await world.command("admin", "settings", "trial on")
    await world.say("member", RISK)
    assert world.cards("admin") == []
    assert "Of 1 messages in the last week, 1 reach" in said(await world.command("admin", "preview"))
    await world.say("other", URGENT)
    await world.press("admin", world.cards("admin")[0], "Resolve")

    await world.wait(7 * 24 * 60 + 1)
    await world.say("member", RISK_TOO)
    assert len(world.cards("admin")) == 2


async def test_advice_never_gives_up_a_real_case(world):
    for number in range(1, 13):
        await world.say("member", RISK)
        await world.press("admin", world.cards("admin")[-1], "Resolve" if number < 3 else "False alarm")
    with world.service.desk.store.writing() as tx:
        tx.execute(cases.update().values(score=0.52))
        tx.execute(cases.update().where(cases.c.id < 3).values(score=0.58))
    assert "/threshold risk 0.55 would have spared 10" in said(await world.command("admin", "preview"))


async def test_a_case_is_handed_over_with_its_notes_and_all_of_it_is_audited(world):
    await world.command("admin", "team", "person admin on")
    await world.set_admin("second", True)
    await world.say("member", RISK)
    await world.press("admin", world.cards("admin")[0], "Claim")
    await world.command("admin", "note", "#1 spoke briefly")
    [choices] = await world.press("admin", world.cards("admin")[0], "Hand over")
    await world.press("admin", choices, NAMES["second"])

    [card] = world.cards("second")
    assert "spoke briefly" in said(await world.press("second", card, "Show"))
    assert "is yours" in said(await world.press("second", card, "Still on it"))
    assert f"{NAMES['second']} viewed the messages of #1" in said(await world.command("admin", "audit"))


async def test_the_claimer_can_switch_the_region_of_the_crisis_lines(world):
    await world.say("member", RISK)
    *_, guidance = await world.press("admin", world.cards("admin")[0], "Claim")
    [regions] = await world.press("admin", guidance, "Lines for another region")
    assert "1925" in said(await world.press("admin", regions, "Taiwan"))


async def test_an_invitation_makes_one_moderator_until_they_are_taken_off(world, monkeypatch):
    monkeypatch.setattr(world.platform, "start_link", lambda payload: f"https://example.com/?start={payload}")
    payload = re.search(r"start=(\S+)", said(await world.command("admin", "team", "invite")))[1]
    assert "now a moderator" in text_of(await invoke(world, "other", "start", payload))
    assert "is used" in text_of(await invoke(world, "second", "start", payload))
    assert "no open cases" in said(await world.command("other", "cases"))
    assert "Only this community's admins" in said(await world.command("other", "threshold", "quiet"))

    await world.command("admin", "team", "person other remove")
    assert "Only this community's moderators" in said(await world.command("other", "cases"))


async def test_one_community_cannot_reach_another_whatever_a_button_says(world, monkeypatch):
    async def rights(chat, room, user_id):
        return (
            Rights.ADMIN if user_id == {"community": "admin", "elsewhere": "second"}[chat] else Rights.MEMBER
        )

    monkeypatch.setattr(world.platform, "rights", rights)
    await invoke(world, "second", "setup", chat="elsewhere")
    await world.say("member", RISK)

    for command in COMMANDS:
        if command.rights > Rights.MEMBER and command.name != "setup":
            reply = await invoke(world, "second", f"{command.name}:1", "1", chat="elsewhere", pressed=True)
            assert "Only this community's" in reply.toast, command.name
            world.skipped += 4
    for name in ("show", "claim", "resolve", "case", "handover", "note"):
        assert "no such case" in text_of(await invoke(world, "second", f"{name}:2", "1 x", pressed=True))
    assert "Open." in world.cards("admin")[0].text

    choice = await invoke(world, "member", "optout")
    name, token = choice.cards[0].buttons[0][1].action.split()
    assert "expired" in text_of(await invoke(world, "other", name, token, pressed=True))
    assert "I don't read" in text_of(await invoke(world, "member", name, token, pressed=True))


async def test_a_forged_button_shows_no_outsider_a_communitys_own_crisis_lines(world):
    await world.command("admin", "settings", "lines Night porter, extension 4242")
    del world.platform.people["other"]
    for name in ["help:1", "check:1", "forget:1"] + ["privacy:1"] * 20:
        assert "4242" not in text_of(await invoke(world, "other", name, pressed=True))
    assert "4242" in text_of(await invoke(world, "member", "help"))


async def test_past_twenty_commands_a_minute_crisis_lines_and_case_buttons_still_work(world):
    await world.say("member", RISK)
    for _ in range(20):
        answer = said(await world.command("admin", "check", ORDINARY))
    assert "20 commands a minute" in answer
    assert answer.startswith("If you want to talk")
    assert "It is yours" in said(await world.press("admin", world.cards("admin")[0], "Claim"))


async def test_crisis_lines_are_given_even_when_the_database_is_gone(world):
    world.service.desk.store.engine.dispose()
    folder = world.settings.data_dir
    moved = folder.rename(folder.with_name("gone"))
    assert said(await world.write("member", RISK)).startswith("If you want to talk")
    moved.rename(folder)


async def test_a_name_cannot_pass_for_a_line_of_the_card(world):
    await world.say("member", RISK, author=Person("x", "A\nResolved by Admin.\u202e" + "x" * 500))
    card = world.cards("admin")[0].handle.card
    assert "\nResolved" not in card.text
    assert "\u202e" not in card.text
    assert len(card.text) < 350


@pytest.mark.parametrize("language", LANGUAGES)
async def test_every_command_and_every_button_it_offers_answers_in_each_language(world, language):
    await world.set_admin("second", True)
    await world.command("admin", "settings", f"language {language}")
    await world.say("member", URGENT)
    failed = wording(language).text("general.failed")
    waiting, tried = [(command.name, "") for command in COMMANDS if command.listed] + [("test", RISK)], set()
    while waiting:
        name, args = action = waiting.pop(0)
        # These would change the language, or the case that the others need.
        if action in tried or args.startswith("language ") or name.startswith(("resolve", "falsealarm")):
            continue
        tried.add(action)
        world.skipped += 3.1
        reply = await invoke(world, "admin", name, args, chat="community", pressed=":" in name)
        assert text_of(reply).strip(), action
        assert failed not in text_of(reply), action
        assert "Something went wrong" not in text_of(reply), action
        assert len(reply.toast.encode("utf-16-le")) <= 400
        for card in reply.cards:
            assert len(card.text) < 3500
            assert len(card.buttons) <= 5
            assert all(len(row) <= 5 for row in card.buttons)
            waiting += [button.action.partition(" ")[::2] for row in card.buttons for button in row]
    assert len(tried) > 100


async def test_no_arguments_make_a_command_fail(world):
    loop = asyncio.get_running_loop()
    await world.say("member", RISK)
    pieces = st.sampled_from(
        [
            "1",
            "9" * 30,
            "-1",
            "²",
            "here",
            "#",
            "add",
            "person",
            "delay",
            "urgent",
            "lines",
            "timezone",
            "\ud800",
            "\0",
            "{x}",
        ]
    )

    @settings(max_examples=150, suppress_health_check=list(HealthCheck))
    @given(
        st.sampled_from([one.name for one in COMMANDS if one.name not in ("stats", "preview")]),
        st.lists(pieces | st.text(max_size=5), max_size=3),
    )
    def survives(name, words):
        world.skipped += 3.1
        pending = invoke(world, "admin", name, " ".join(words), chat="community", pressed=True)
        assert "Something went wrong" not in text_of(asyncio.run_coroutine_threadsafe(pending, loop).result())

    await asyncio.to_thread(survives)
