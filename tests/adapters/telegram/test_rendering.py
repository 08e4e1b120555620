"""Whatever people write or call themselves, a card arrives and their text stays text."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from nightlight.adapters.telegram.render import render
from nightlight.core.card import Attachment, Button, Card, Span, Style
from nightlight.core.chat import Address

from tests.bot_api import Sent
from tests.bot_api.rules import checked
from tests.scenarios.world import RISK

HOSTILE = "<b>*_[x](https://evil.com) `@everyone /forget #tag 😀"
PNG = Attachment("chart.png", b"\x89PNG")


@pytest.fixture
def send(bare):
    async def send(card):
        admin = bare.people["admin"]
        await bare.service.desk.platforms["telegram"].send(Address(str(admin.id)), card, "key")
        return bare.server.inbox(admin)

    return send


async def test_markup_in_a_name_and_4000_characters_still_alert_and_show_as_text(world, server):
    member = server.user(HOSTILE, username="night_owl")
    text = (f"{RISK}. {HOSTILE}\n" + "😀 We talked about the garden. " * 150)[:4000]
    server.say(world.group, member, text)
    await world.settle()

    [card] = world.cards("admin")
    sent = card.handle[0]
    assert [name.replace("\u2060", "") for name in sent.styled("spoiler")] == [f"{HOSTILE} (@night_owl)"]
    assert sent.clickable == []
    assert not sent.previews

    shown = [seen.handle[0] for seen in await world.press("admin", card, "Show")]
    assert "".join(quote for one in shown for quote in one.styled("blockquote")) == text.strip()
    assert all(one.protected and not one.clickable for one in shown)


async def test_shown_words_are_deleted_after_two_minutes_even_across_a_restart(world):
    await world.say("member", RISK)
    [shown] = await world.press("admin", world.cards("admin")[0], "Show")
    await world.restart()
    await world.wait(1.5)
    assert not shown.handle[0].deleted
    await world.wait(1)
    assert shown.handle[0].deleted


async def test_a_link_that_telegram_rejects_does_not_lose_the_card(send):
    buttons = ((Button("Open", url="http://localhost/1"), Button("Claim", "claim:1 1")),)
    [sent] = await send(Card((Span("A post", link="http://localhost/1"),), buttons))
    assert (sent.text, list(sent.buttons)) == ("A post", ["Claim"])


async def test_a_text_too_long_for_a_caption_follows_its_picture(send):
    [short] = await send(Card((Span("😀" * 512),), attachment=PNG))
    _, picture, text = await send(Card((Span("😀" * 513),), ((Button("More", "x"),),), PNG))
    assert (short.file[0], short.text) == ("photo", "😀" * 512)
    assert (picture.file[0], text.text, list(text.buttons)) == ("photo", "😀" * 513, ["More"])


async def test_another_file_is_a_document(send):
    [sent] = await send(Card((), attachment=Attachment("mine.txt", b"words")))
    assert sent.file == ("document", "mine.txt", b"words")


pieces = st.sampled_from([*HOSTILE.split(), "t.me/x", "tg://resolve", " ", "\n", "死", "\ud83d", "😀" * 700])
foreign = st.builds(
    Span, st.lists(pieces, max_size=5).map("".join), st.sampled_from(Style), foreign=st.just(True)
)


@given(st.lists(foreign, max_size=6), st.sampled_from([1, 60]))
def test_any_foreign_text_is_within_telegrams_rules_and_inert(spans, times):
    text, entities = render(Card(tuple(part for span in spans * times for part in (span, Span(" ")))))
    checked("sendMessage", {"chat_id": "1", "text": text, "entities": json.dumps(entities)})
    assert Sent(None, 1, text, entities).clickable == []
