"""What the moderator who claims a case is given: an opening line, crisis lines and brief guidance."""

from dataclasses import replace

from ...core.assessment import Level
from ...core.card import GAP, Button, Card, Span, Style, lines, rows
from ...core.cases.case import Case
from ...core.chat import Origin, Reply, Rights
from ...core.community import Policy
from ..cards.crisis import crisis_lines, region_name, regions
from .declaration import Call, Command, action
from .lookup import on_case

_URGENT_ADVICE = ("in_progress", "no_reply", "minor", "no_location")


def guidance_card(call: Call, case: Case, policy: Policy) -> Card:
    words = call.words
    kind = "public" if case.origin is Origin.FEED else "asked" if case.asked_at is not None else "chat"
    urgent = [words.spans(f"guidance.urgent.{name}") for name in _URGENT_ADVICE if case.level is Level.URGENT]
    body = lines(
        words.spans("guidance.heading", number=case.id),
        (Span(words.text(f"guidance.opening.{kind}"), Style.QUOTE),),
        words.spans("guidance.how"),
        *([GAP, *urgent] if urgent else []),
        GAP,
        crisis_lines(words, policy),
        GAP,
        words.spans("guidance.yourself"),
    )
    return Card(body, ((call.button("guidance.other_region", "guide", case.id),),))


@on_case()
async def switch_region(call: Call, case: Case, region: str) -> Reply:
    if region:
        policy = replace(call.community.policy, region=region, crisis_lines=None)
        return Reply((guidance_card(call, case, policy),), replace=True)
    choices = (
        Button(region_name(call.words, code), action("guide", call.community, f"{case.id} {code}"))
        for code in (*regions(), "other")
    )
    return Reply((call.words.card("guidance.which_region", *rows(choices, 3)),), replace=True)


GUIDE = Command("guide", Rights.MODERATOR, switch_region, listed=False, metered=False)
