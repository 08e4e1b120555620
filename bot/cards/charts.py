"""Bar charts as PNG files that read on a phone."""

import io
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from ...core.card import Attachment
from ..wording import Wording, wording

COLOURS = {"distress": "#e0b341", "risk": "#e07b39", "urgent": "#b3261e", "on": "#3558a8", "off": "#b4c0d9"}
_CHINESE_FONTS = ("Noto Sans CJK SC", "Noto Sans CJK JP", "Noto Sans SC", "PingFang SC", "Microsoft YaHei")
_CHINESE_FONTS += ("WenQuanYi Micro Hei", "WenQuanYi Zen Hei", "Source Han Sans SC", "Arial Unicode MS")
# Matplotlib's settings and font cache are global.
_drawing = threading.Lock()


@dataclass(frozen=True)
class Series:
    # Keys of the wording and of COLOURS.
    label: str
    colour: str
    values: Sequence[int]


def bar_chart(
    words: Wording, captions: Mapping[str, str], ticks: Sequence[str], stacked: Sequence[Series]
) -> Attachment:
    """`captions` gives the wording keys for `title` and, if wanted, `xlabel`. Blocks while it draws."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure
    from matplotlib.ticker import MaxNLocator

    with _drawing:
        font = _chinese_font() if words.language != "en" else None
        # Without a Chinese font the labels would be empty boxes.
        words = words if font else wording("en")
        with rc_context({"font.family": font or "DejaVu Sans", "font.size": 12, "axes.unicode_minus": False}):
            figure = Figure(figsize=(7, 4.4), dpi=130, layout="constrained")
            axes = figure.subplots()
            totals = [0] * len(ticks)
            for series in stacked:
                label, colour = words.text(series.label), COLOURS[series.colour]
                axes.bar(ticks, series.values, bottom=totals, label=label, color=colour)
                totals = [total + value for total, value in zip(totals, series.values, strict=True)]
            for place, total in enumerate(totals):
                axes.annotate(
                    f"{total:,}", (place, total), (0, 3), textcoords="offset points", ha="center", size=10
                )
            axes.set(
                ylim=(0, max(*totals, 3) * 1.12), **{name: words.text(key) for name, key in captions.items()}
            )
            axes.yaxis.set_major_locator(MaxNLocator(5, integer=True))
            axes.tick_params(axis="x", labelsize=10)
            axes.spines[["top", "right"]].set_visible(False)
            figure.legend(loc="outside lower center", ncols=len(stacked), frameon=False)
            picture = io.BytesIO()
            figure.savefig(picture, format="png")
    return Attachment("chart.png", picture.getvalue())


@cache
def _chinese_font() -> str | None:
    from matplotlib.font_manager import get_font_names

    installed = set(get_font_names())
    return next((name for name in _CHINESE_FONTS if name in installed), None)
