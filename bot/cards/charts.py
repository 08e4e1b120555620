"""Bar charts as PNG files that read on a phone. Matplotlib would cost a running bot 29 MB for them."""

import io
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache

from PIL import Image, ImageDraw, ImageFont

from ...core.card import Attachment
from ..wording import Wording, wording

COLOURS = {"distress": "#e0b341", "risk": "#e07b39", "urgent": "#b3261e", "on": "#3558a8", "off": "#b4c0d9"}
WIDTH, HEIGHT, MARGIN = 910, 570, 30
# The bars stand on the floor, and the tallest reaches the ceiling.
CEILING, FLOOR = 100, 440

# Pillow looks for these files in the system's font folders.
_CHINESE_FONTS = ("NotoSansCJK-Regular", "NotoSansCJK-VF", "NotoSansSC-Regular", "SourceHanSans-Regular")
_CHINESE_FONTS += ("wqy-microhei", "wqy-zenhei", "msyh", "PingFang", "Hiragino Sans GB", "Arial Unicode")


@dataclass(frozen=True)
class Series:
    # Keys of the wording and of COLOURS.
    label: str
    colour: str
    values: Sequence[int]


def bar_chart(
    words: Wording, title: str, ticks: Sequence[str], stacked: Sequence[Series], axis: str | None = None
) -> Attachment:
    """`title` and `axis` are keys of the wording. Each bar has its total above it. Blocks while it draws."""
    face = _chinese_font() if words.language != "en" else None
    # Without a Chinese font the labels would be empty boxes.
    words = words if face else wording("en")
    large, medium, small = (
        ImageFont.truetype(face, size) if face else ImageFont.load_default(size) for size in (28, 22, 18)
    )
    picture = Image.new("RGB", (WIDTH, HEIGHT), "white")
    pen = ImageDraw.Draw(picture)
    pen.text((WIDTH / 2, MARGIN), words.text(title), "black", large, "ma")

    bars = list(zip(*(series.values for series in stacked), strict=True))
    scale, slot = (FLOOR - CEILING) / max(*map(sum, bars), 3), (WIDTH - 2 * MARGIN) / len(bars)
    for place, (tick, values) in enumerate(zip(ticks, bars, strict=True)):
        middle, top = MARGIN + (place + 0.5) * slot, FLOOR
        for series, value in zip(stacked, values, strict=True):
            if value:
                bottom, top = top, top - value * scale
                pen.rectangle((middle - 0.4 * slot, top, middle + 0.4 * slot, bottom), COLOURS[series.colour])
        pen.text((middle, top - 6), f"{sum(values):,}", "black", small, "ms")
        pen.text((middle, FLOOR + 8), tick, "black", small, "ma")
    pen.line((MARGIN, FLOOR, WIDTH - MARGIN, FLOOR), "black")
    if axis:
        pen.text((WIDTH / 2, FLOOR + 38), words.text(axis), "black", medium, "ma")

    for place, series in enumerate(stacked):
        label, level = words.text(series.label), HEIGHT - MARGIN
        left = WIDTH * (place + 1) / (len(stacked) + 1) - pen.textlength(label, medium) / 2
        pen.rectangle((left - 16, level - 10, left + 4, level + 10), COLOURS[series.colour])
        pen.text((left + 16, level), label, "black", medium, "lm")

    file = io.BytesIO()
    picture.save(file, "png")
    return Attachment("chart.png", file.getvalue())


@cache
def _chinese_font() -> str | None:
    for name in _CHINESE_FONTS:
        with suppress(OSError):
            return str(ImageFont.truetype(name).path)
    return None
