from string import Formatter

import pytest
from nightlight.bot.cards.crisis import crisis_lines, regions
from nightlight.bot.wording import LANGUAGES, language_of, wording
from nightlight.core.assessment import Reason
from nightlight.core.card import Card, Style
from nightlight.core.community import Policy
from nightlight.core.ports import Trouble


def placeholders(language):
    templates = wording(language).templates
    return {
        key: {name for _, name, _, _ in Formatter().parse(text) if name} for key, text in templates.items()
    }


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_language_says_everything(language):
    templates = wording(language).templates
    assert placeholders(language) == placeholders("en")
    assert {f"trouble.{one}" for one in Trouble} | {f"case.reason.{one}" for one in Reason} <= set(templates)
    assert all(text.count("**") % 2 == 0 for text in templates.values())
    assert all(len(text) <= 100 for key, text in templates.items() if key.startswith("menu."))
    assert all(len(text) <= 200 for key, text in templates.items() if key.startswith("member.standing."))


def test_a_value_is_never_read_as_markup():
    [_, name, _] = wording("en").spans("case.status.claimed", name="**{name}**")
    assert (name.text, name.style, name.foreign) == ("**{name}**", Style.PLAIN, True)


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_region_shows_its_numbers_in_every_language(language):
    for code, region in regions().items():
        text = Card(crisis_lines(wording(language), Policy(region=code))).text
        assert region["emergency"] in text
        assert all(line.get("call", line.get("text")) in text for line in region["lines"])


def test_an_admins_own_lines_replace_the_regions():
    text = Card(
        crisis_lines(wording("en"), Policy(region="GB", crisis_lines="Campus line: ask at the desk"))
    ).text
    assert "Campus line" in text
    assert "116 123" not in text


def test_a_clients_language_tag_finds_the_script():
    tags = ["en-GB", "zh-hans", "zh-CN", "zh-TW", "zh-Hans-HK", "zh-hant", "de", None]
    expected = ["en", "zh-Hans", "zh-Hans", "zh-Hant", "zh-Hans", "zh-Hant", None, None]
    assert [language_of(tag) for tag in tags] == expected
