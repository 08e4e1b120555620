"""Getting a card to someone when the first choice fails."""

import asyncio
import threading
from dataclasses import replace

from nightlight.bot.cards import weekly
from nightlight.bot.delivery import courier
from nightlight.core.cases.parcels import Letter
from nightlight.core.chat import Address, Person
from nightlight.core.errors import PlatformError, RateLimitedError
from nightlight.core.ports import Trouble
from nightlight.core.store import outbox

from tests.scenarios.world import NAMES, RISK, URGENT


async def add_backup(world):
    await world.set_admin("second", True)
    await world.command("second", "duty", "backup")


def raiders(world, texts):
    return [
        replace(world.platform.message("member", text), author=Person(str(n), "Raider"))
        for n, text in enumerate(texts)
    ]


def failing(world, monkeypatch, *errors):
    """The next sends fail. Returns the keys of all attempts."""
    errors, keys, send = list(errors), [], world.platform.send

    async def flaky(to, card, key):
        keys.append(key)
        if errors:
            raise errors.pop(0)
        return await send(to, card, key)

    monkeypatch.setattr(world.platform, "send", flaky)
    return keys


async def test_a_blocked_moderator_is_passed_over_at_once_and_the_admins_hear_of_it(world):
    await add_backup(world)
    world.platform.blocked.add("admin")
    await world.say("member", RISK)

    assert len(world.cards("second")) == 1
    assert any(f"cannot send alerts to {NAMES['admin']}" in one.text for one in world.inbox("second"))


async def test_with_nobody_on_the_team_reachable_the_other_admins_are_tried(world):
    await world.set_admin("other", True)
    world.platform.blocked.add("admin")
    await world.say("member", RISK)
    assert len(world.cards("other")) == 1


async def test_with_nobody_reachable_a_card_is_held_until_someone_writes(world):
    world.platform.blocked.add("admin")
    await world.say("member", URGENT)
    for _ in range(4):
        await world.wait(20)

    world.platform.blocked.clear()
    await world.write("admin", "hello")
    assert len(world.cards("admin")) == 1


async def test_a_passing_failure_is_retried_under_the_same_key(world, monkeypatch):
    keys = failing(world, monkeypatch, PlatformError("502"), RateLimitedError(0.01), RuntimeError("a bug"))
    await world.say("member", RISK)
    for _ in range(3):
        await world.wait(1)

    assert len(world.cards("admin")) == 1
    assert len(keys) == 4
    assert len(set(keys)) == 1


async def test_a_retry_that_has_gathered_more_cases_cannot_pass_for_a_repeat(world, monkeypatch):
    send, arrived, down = world.platform.send, {}, True

    async def dropping_repeats(to, card, key):
        if key not in arrived and not (down and arrived):
            arrived[key] = await send(to, card, key)
        if down:
            raise PlatformError("502, though the first card has arrived")
        return arrived[key]

    monkeypatch.setattr(world.platform, "send", dropping_repeats)
    await world.say("member", RISK)
    await world.post(*raiders(world, [RISK] * 9))
    down = False
    await world.wait(1)
    assert "#10" in world.inbox("admin")[-1].buttons


async def test_a_crowd_of_hanging_letters_leaves_lanes_free_for_an_alert(world, monkeypatch):
    send, hanging, card_sent = world.platform.send, asyncio.Event(), asyncio.Event()

    async def slow(to, card, key):
        (card_sent if to.id == "admin" else hanging).set()
        await card_sent.wait()
        return await send(to, card, key)

    monkeypatch.setattr(world.platform, "send", slow)
    monkeypatch.setattr(courier, "ERRAND_SECONDS", None)
    for number in range(courier.MOST_LANES):
        await world.service.desk.store.write(outbox.add, 1, Letter(Address(str(number)), "general.off"), 0)
    settling = asyncio.create_task(world.service.settle())
    await hanging.wait()
    await world.say("member", RISK)
    await settling
    assert len(world.cards("admin")) == 1


async def test_after_an_outage_there_is_one_card_and_not_one_for_each_reminder(world, monkeypatch):
    with monkeypatch.context() as outage:
        failing(world, outage, *[PlatformError("down")] * 50)
        await world.say("member", URGENT)
        for _ in range(4):
            await world.wait(5.1)
    await world.wait(1)
    assert len(world.cards("admin")) == 1


async def test_one_hanging_address_holds_up_no_other(world, monkeypatch):
    await world.set_admin("second", True)
    await world.command("second", "duty", "on")
    second_has_it, send = asyncio.Event(), world.platform.send

    async def slow(to, card, key):
        if to.id == "admin":
            await second_has_it.wait()
        second_has_it.set()
        return await send(to, card, key)

    monkeypatch.setattr(world.platform, "send", slow)
    await world.say("member", RISK)
    assert len(world.cards("admin")) == len(world.cards("second")) == 1


async def test_a_card_does_not_wait_out_the_pause_after_a_letter(world, monkeypatch):
    arrived = asyncio.Queue()
    monkeypatch.setattr(world.platform, "pace", lambda to: 3600)
    monkeypatch.setattr(world.platform, "on_show", arrived.put_nowait)
    await world.service.report("console", "community", Trouble.CANNOT_PIN)
    assert "could not pin" in (await arrived.get()).card.text

    await world.service.screen([world.platform.message("member", RISK)])
    assert "case #1" in (await arrived.get()).card.text


async def test_a_card_that_crosses_with_an_erasure_is_blanked_too(world, monkeypatch):
    send = world.platform.send

    async def overtaken(to, card, key):
        await world.platform.command("member", "forget")
        return await send(to, card, key)

    monkeypatch.setattr(world.platform, "send", overtaken)
    await world.say("member", RISK)
    assert "withdrawn" in world.inbox("admin")[-1].text


async def test_a_crowd_is_gathered_into_lists_with_the_urgent_first_and_none_dropped(world):
    await world.post(*raiders(world, [RISK] * 60 + [URGENT] * 2))
    cards = world.inbox("admin")[2:]
    assert ["Urgent" in card.text for card in cards[:3]] == [True, True, False]
    assert len(cards) <= 8
    assert sum(len(card.buttons) if "cases need" in card.text else 1 for card in cards) == 62


async def test_shown_words_are_deleted_after_two_minutes(world):
    await world.say("member", RISK)
    await world.press("admin", world.cards("admin")[0], "Show")
    await world.restart()
    await world.wait(1.9)
    assert any(RISK in one.text for one in world.inbox("admin"))
    await world.wait(0.2)
    assert not any(RISK in one.text for one in world.inbox("admin"))


async def test_retention_blanks_every_copy_of_a_card(world):
    await world.say("member", RISK)
    [copy] = await world.command("admin", "cases", "1")
    await world.press("admin", copy, "Resolve")
    await world.wait(29 * 24 * 60)
    assert sum(NAMES["member"] in one.text for one in world.inbox("admin")) == 2
    await world.wait(25 * 60)
    assert not any(NAMES["member"] in one.text for one in world.inbox("admin"))


async def test_a_week_after_removal_only_opt_outs_are_left(world):
    await world.command("other", "optout")
    await world.command("admin", "words", "add purple elephant")
    await world.say("member", RISK)
    await world.service.set_present("console", "community", False)
    await world.wait(6 * 24 * 60)
    assert any("no longer in this community" in one.text for one in world.inbox("admin"))
    assert len(world.cards("admin")) == 1

    await world.wait(25 * 60)
    await world.wait(10)
    assert world.cards("admin") == []
    assert "nothing stored" in (await world.command("member", "mydata"))[0].text
    await world.command("admin", "setup")
    await world.say("other", RISK)
    await world.say("member", "purple elephant")
    assert world.cards("admin") == []


async def test_a_second_removal_blanks_its_cards_although_the_first_was_undone_half_way(world):
    await world.say("member", RISK)
    await world.service.set_present("console", "community", False)
    await world.wait(7 * 24 * 60 + 1)
    await world.service.set_present("console", "community", True)
    await world.say("other", RISK)
    assert len(world.cards("admin")) == 1

    await world.service.set_present("console", "community", False)
    await world.wait(7 * 24 * 60 + 1)
    assert not any(NAMES["other"] in one.text for one in world.inbox("admin"))


async def test_charts_that_wait_to_be_drawn_hold_up_no_alert(world, monkeypatch):
    drawing, may_finish = threading.Event(), threading.Event()

    def draw_slowly(*_):
        drawing.set()
        may_finish.wait(20)

    monkeypatch.setattr(weekly, "bar_chart", draw_slowly)
    reports = [asyncio.create_task(world.platform.command("admin", "stats")) for _ in range(8)]
    await asyncio.to_thread(drawing.wait)
    for member in raiders(world, [RISK] * 3):
        await world.post(member)

    assert len(world.cards("admin")) == 3
    assert not any(report.done() for report in reports)
    may_finish.set()
    await asyncio.gather(*reports)


async def test_the_weekly_report_comes_once_a_week(world):
    for _ in range(14):
        await world.wait(24 * 60)
    assert len(world.cards("admin", "The week in")) == 2


async def test_the_only_admin_learns_nothing_of_a_case_about_themselves(world):
    before = len(world.inbox("admin"))
    await world.say("admin", URGENT)
    await world.wait(11)
    assert len(world.inbox("admin")) == before
    assert "Open cases: 0\nAlerts waiting to be sent: 0" in (await world.command("admin", "status"))[0].text
