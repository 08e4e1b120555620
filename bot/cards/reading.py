"""What a member is told of their own words: what stood out, and never a score or a diagnosis."""

from ...core.assessment import Assessment, Level
from ...core.card import GAP, Button, Card, Span, lines
from ...core.community import Community
from ..commands.declaration import action
from ..wording import Wording
from .case import clip
from .crisis import crisis_lines

MOST_WORDS = 5
_TELLING_GROUPS = ("suicide", "risk_factors", "negative_emotion", "custom")


def member_card(
    words: Wording,
    home: Community | None,
    community: Community | None,
    *parts: tuple[Span, ...],
    draft: str = "",
) -> Card:
    """The crisis lines of `home`, the parts, and a way to the moderators (of `community`, if known)."""
    spaced = [piece for part in parts if part for piece in (GAP, part)]
    body = lines(crisis_lines(words, home and home.policy), *spaced)
    return Card(body, ((Button(words.text("member.ask_button"), action("ask", community, draft)),),))


def reading(words: Wording, found: Assessment) -> tuple[Span, ...]:
    if found.level is Level.NONE:
        return words.spans("member.reading.none")
    telling = dict.fromkeys(clip(cue.text, 40) for cue in found.cues if cue.group in _TELLING_GROUPS)
    quoted = words.listing(words.text("general.quoted", text=text) for text in list(telling)[:MOST_WORDS])
    return lines(
        words.spans("member.reading.stood_out", words=quoted) if telling else (),
        words.spans(f"member.reading.{found.level}"),
        words.spans("member.reading.limits"),
    )
