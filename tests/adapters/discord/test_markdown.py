"""Someone else's text stays text."""

import re

from hypothesis import example, given, settings
from hypothesis import strategies as st
from nightlight.adapters.discord.markdown import length, markdown
from nightlight.core.card import Span, Style

from tests.discord_api.screen import plain

PIECES = [
    *"\\*_~|`<>[]()#-:.@\n 1a想😀",
    *("||", "```", ">>> ", "-# ", "@everyone", "@here", "<@&123456789012345678>", "<t:1:R>", ":skull:"),
    *("https://example.com/a", "discord.gg/abc", "[x](https://example.com)", "</forget:1>"),
]
markup = st.lists(st.sampled_from(PIECES), min_size=1, max_size=12).map("".join)


@given(markup)
@example("a|")
@example("a\\")
def test_a_name_cannot_leave_its_spoiler(name):
    name = " ".join(f"x{name}".split())
    text = markdown([Span("Who: "), Span(name, Style.SPOILER, foreign=True), Span(" end")])

    # Discord's clients end a spoiler at the first two bars, escaped or not.
    assert re.fullmatch(r"Who: \|\|(.+?)\|\|(.*)", text)[2] == " end"
    assert plain(text) == f"Who: {name} end"


@given(markup)
def test_quoted_words_stay_in_their_quote_and_become_nothing_else(words):
    text = markdown([Span(f"x{words}", Style.QUOTE, foreign=True)])

    assert all(line.startswith("> ") for line in text.split("\n"))
    assert plain(text).split() == f"x{words}".split()
    assert not re.search(r"@everyone|@here|<@[&!]?\d{15}|https?://|discord\.gg", text)
    unescaped = re.sub(r"\\[^0-9A-Za-z\s]|^> ", "", text, flags=re.MULTILINE)
    assert not set(unescaped) & set("\\*_~|`<>[]#:-")


@settings(max_examples=25)
@given(st.lists(st.tuples(markup, st.integers(1, 300), st.sampled_from(Style)), min_size=1, max_size=6))
def test_what_is_too_long_is_cut_and_its_last_line_kept(parts):
    body = [Span(text * times, style, foreign=True) for text, times, style in parts]
    text = markdown([*body, Span("\nOpen.")], 2000)
    assert length(text) <= 2000
    assert text.endswith("\nOpen.")


def test_links_of_our_own_work_and_fetch_no_preview():
    assert markdown([Span("See https://example.org/a_b.")]) == "See <https://example.org/a_b>."
    assert (
        markdown([Span("Go", link="https://example.org/a) [b](c")])
        == "[Go](<https://example.org/a%29%20%5Bb%5D%28c>)"
    )
    assert markdown([Span("Go", link="javascript:alert(1)")]) == "Go"


def test_half_a_surrogate_pair_can_still_be_sent():
    assert markdown([Span("a\ud83d", foreign=True)]) == "a?"
