import io

import pytest
from nightlight.bot.cards import charts
from nightlight.bot.cards.charts import COLOURS, Series, bar_chart
from nightlight.bot.wording import wording
from PIL import Image, ImageColor


def drawn(risk, urgent, language="en"):
    stacked = [Series("reports.level.risk", "risk", risk), Series("reports.level.urgent", "urgent", urgent)]
    return bar_chart(wording(language), "reports.weekly.chart", ["a", "b"], stacked).data


def area(picture, colour):
    bars = Image.open(io.BytesIO(picture)).crop((0, 0, charts.WIDTH, charts.FLOOR))
    areas = {shade: count for count, shade in bars.getcolors(2**16)}
    return areas.get(ImageColor.getrgb(COLOURS[colour]), 0)


def test_bars_are_in_proportion_and_an_empty_week_has_none():
    picture = drawn([10, 50], [20, 0])
    assert area(picture, "risk") / area(picture, "urgent") == pytest.approx(3, rel=0.02)
    assert area(drawn([0, 0], [0, 0]), "risk") == 0


def test_labels_are_chinese_only_where_a_font_has_the_characters(monkeypatch):
    english = drawn([1, 2], [0, 1])
    assert (drawn([1, 2], [0, 1], "zh-Hant") != english) == bool(charts._chinese_font())
    monkeypatch.setattr(charts, "_chinese_font", lambda: None)
    assert drawn([1, 2], [0, 1], "zh-Hant") == english
