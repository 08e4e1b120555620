"""Crisis lines, chosen by region and never by language."""

import tomllib
from functools import cache
from typing import Any

from ...core.card import Span, lines
from ...core.community import Policy
from ...lexicons import FOLDER
from ..wording import Wording

DIRECTORY = Span("findahelpline.com", link="https://findahelpline.com")


@cache
def regions() -> dict[str, Any]:
    return tomllib.loads((FOLDER / "crisis_lines.toml").read_text("utf-8-sig"))


def region_name(words: Wording, region: str | None) -> str:
    return words.text(f"crisis.region.{region if region in regions() else 'other'}")


def crisis_lines(words: Wording, policy: Policy | None) -> tuple[Span, ...]:
    """A community's own lines, or else its region's, or else a directory of every country's."""
    region = regions().get(policy.region or "") if policy else None
    listed = [_line(words, line) for line in region["lines"]] if region else []
    if policy and policy.crisis_lines:
        listed = [(Span(policy.crisis_lines),)]
    if not listed:
        return lines(
            words.spans("crisis.anywhere", directory=DIRECTORY), words.spans("crisis.emergency_anywhere")
        )
    place = Span(region_name(words, policy and policy.region))
    return lines(
        words.spans("crisis.heading_in", region=place) if region else words.spans("crisis.heading"),
        *listed,
        words.spans("crisis.elsewhere", directory=DIRECTORY),
        words.spans("crisis.emergency", number=Span(region["emergency"]))
        if region
        else words.spans("crisis.emergency_anywhere"),
    )


def _line(words: Wording, line: dict[str, str]) -> tuple[Span, ...]:
    ways = [
        words.text(
            f"crisis.way.{'word' if way == 'text' and 'word' in line else way}", number=line[way], **line
        )
        for way in ("call", "text", "whatsapp")
        if way in line
    ]
    hours = Span(words.text(f"crisis.hours.{line.get('hours', 'always')}"))
    return words.spans("crisis.line", name=Span(line["name"]), ways=Span(words.listing(ways)), hours=hours)
