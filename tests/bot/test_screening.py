"""Consent, context and failure in the pipeline."""

import logging
import sqlite3
from contextlib import closing, contextmanager
from dataclasses import replace

import pytest
from nightlight.core import Assessment, Level
from nightlight.core.assessment import Reason
from nightlight.core.chat import Person
from nightlight.core.errors import StorageError

from tests.scenarios.world import DISTRESS, NAMES, ORDINARY, RISK


@pytest.fixture
def model_input(world, monkeypatch):
    """Every text that reaches the trained models."""
    read, assess_many = [], world.detector.assess_many

    def spy(posts, *, rules_only=False):
        read.extend(post.text for post in posts if not rules_only)
        return assess_many(posts, rules_only=rules_only)

    monkeypatch.setattr(world.detector, "assess_many", spy)
    return read


def scoring(world, monkeypatch, score):
    """Make DISTRESS a near miss, whatever the shipped model thinks of it."""

    def assess_many(posts, *, rules_only=False):
        near, plain = (
            Assessment(Level.DISTRESS, score, 0.9, reasons=(Reason.DISTRESS,)),
            Assessment(Level.NONE, 0),
        )
        return [near if getattr(post, "text", post) == DISTRESS else plain for post in posts]

    monkeypatch.setattr(world.detector, "assess_many", assess_many)


@contextmanager
def full_disk(world):
    with closing(sqlite3.connect(world.settings.data_dir / "nightlight.db", isolation_level=None)) as outside:
        outside.execute("CREATE TRIGGER full BEFORE INSERT ON outbox BEGIN SELECT RAISE(FAIL, 'full'); END")
        yield
        outside.execute("DROP TRIGGER full")


async def test_under_rules_coverage_the_models_read_only_those_who_consented(world, model_input):
    await world.command("admin", "settings", "coverage rules")
    await world.press("other", world.public()[0], "Allow the models")
    await world.say("member", RISK)
    await world.say("other", ORDINARY, borrowed="the member's words", borrowed_from="member")
    assert model_input == [ORDINARY]
    assert len(world.cards("admin")) == 1


async def test_wider_coverage_waits_for_its_notice(world, model_input):
    await world.command("admin", "settings", "coverage rules")
    world.platform.blocked.add("community")
    await world.command("admin", "settings", "coverage everyone")
    await world.say("member", "before")
    assert any("cannot post the member notice" in one.text for one in world.inbox("admin"))

    world.platform.blocked.clear()
    await world.wait(60)
    await world.say("member", "after")
    assert model_input == ["after"]


async def test_passing_on_someones_words_does_not_lift_their_opt_out(world):
    await world.command("member", "optout")
    await world.say("other", "", borrowed=RISK, borrowed_from="member")
    assert world.cards("admin") == []


@pytest.mark.parametrize("pieces", [["i want", "to", "kill", "myself"], ["我真的", "不想", "活了"]])
async def test_a_sentence_split_over_messages_is_put_together(world, pieces):
    for piece in pieces:
        await world.say("member", piece)
        await world.say("other", ORDINARY)
    assert "said over several messages" in world.cards("admin")[0].text


async def test_fragments_of_two_people_or_minutes_apart_are_not_joined(world):
    await world.command("admin", "settings", "coverage rules")
    await world.say("member", "i want to kill")
    await world.say("other", "myself")
    await world.wait(2)
    await world.say("member", "myself")
    assert world.cards("admin") == []


async def test_a_worried_reply_tips_a_near_miss_but_not_the_writers_own(world, monkeypatch):
    scoring(world, monkeypatch, 0.42)
    posted = await world.say("member", DISTRESS)
    await world.say("member", "are you ok")
    await world.say("other", "are you ok?", reply_to="some other message")
    assert world.cards("admin") == []

    await world.say("other", "hey, are you ok?", reply_to=posted.id)
    [card] = world.cards("admin")
    assert NAMES["member"] in card.text
    assert "others replied with worry" in card.text


async def test_the_reply_of_someone_who_opted_out_tips_nothing_despite_their_self_check(world, monkeypatch):
    scoring(world, monkeypatch, 0.42)
    await world.command("other", "optout")
    await world.command("other", "selfcheck", "on")
    posted = await world.say("member", DISTRESS)
    await world.say("other", "hey, are you ok?", reply_to=posted.id)
    assert world.cards("admin") == []


@pytest.mark.parametrize("meanwhile", ["a day", "forget"])
async def test_distress_is_forgotten_after_a_day_and_on_request(world, monkeypatch, meanwhile):
    scoring(world, monkeypatch, 0.1)
    await world.say("member", DISTRESS)
    assert world.service.desk.pipeline.heard_in("member") == [1]
    await (world.command("member", "forget") if meanwhile == "forget" else world.wait(24 * 60 + 1))
    assert world.service.desk.pipeline.heard_in("member") == []

    await world.say("member", DISTRESS)
    assert "no open cases" in (await world.command("admin", "cases"))[0].text


async def test_context_never_adds_more_than_its_bound(world, monkeypatch):
    scoring(world, monkeypatch, 0.34)
    await world.command("admin", "settings", "timezone UTC")
    night = world.clock() // 86400 * 86400 + 3 * 3600
    for second in range(8):
        screening = await world.service.screen(
            [replace(world.platform.message("member", DISTRESS), sent_at=night + second)]
        )
    found = screening.findings[0].assessment
    assert {Reason.REPEATED, Reason.BURST, Reason.NIGHT} <= set(found.reasons)
    assert found.score == pytest.approx(0.44)

    await world.say("other", "are you ok?", sent_at=night + 9)
    assert world.cards("admin") == []


async def test_a_replayed_distress_message_is_no_repetition(world):
    posted = await world.say("member", DISTRESS)
    await world.post(posted)
    assert "no open cases" in (await world.command("admin", "cases"))[0].text


async def test_when_the_models_fail_the_rules_still_alert_and_admins_hear(world, monkeypatch, caplog):
    assess_many = world.detector.assess_many

    def broken(posts, *, rules_only=False):
        if not rules_only:
            raise ValueError(f"cannot handle {posts[0].text}")
        return assess_many(posts, rules_only=True)

    monkeypatch.setattr(world.detector, "assess_many", broken)
    await world.say("member", RISK)
    assert len(world.cards("admin")) == 1
    assert any("trained models failed" in one.text for one in world.inbox("admin"))
    assert "ValueError" in caplog.text
    assert RISK not in caplog.text


async def test_a_storage_error_reaches_the_adapter_and_the_retry_alerts_once(world):
    message = world.platform.message("member", RISK)
    with full_disk(world), pytest.raises(StorageError):
        await world.post(message)

    await world.post(message)
    await world.post(message)
    assert len(world.cards("admin")) == 1


async def test_a_split_sentence_still_alerts_when_its_batch_is_tried_again(world):
    await world.command("admin", "settings", "coverage rules")
    batch = [world.platform.message("member", text) for text in ("i want to kill", "myself", "bye", ORDINARY)]
    with full_disk(world), pytest.raises(StorageError):
        await world.post(*batch)

    await world.post(*batch)
    assert "said over several messages" in world.cards("admin")[0].text


async def test_no_words_name_or_id_reach_the_disk_or_the_log(world, caplog):
    caplog.set_level(logging.DEBUG, "nightlight")
    person = Person("9081726354", "Quite Unusual Name", "@unusual_handle")
    await world.say("member", ORDINARY, author=person)
    await world.say("member", f"{RISK} \ud83d", author=person)
    await world.command("admin", "note", "1 a private remark")
    await world.wait(1)

    kept = b"".join(file.read_bytes() for file in world.settings.data_dir.iterdir()) + caplog.text.encode()
    assert world.cards("admin")
    for private in (ORDINARY, RISK, person.id, person.name, person.handle, "private remark", NAMES["admin"]):
        assert private.encode() not in kept
