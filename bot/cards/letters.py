"""Putting a letter into words, at the moment when it leaves."""

from ...core.card import GAP, Card, lines
from ...core.cases.parcels import Letter
from ...core.chat import Origin
from ...core.community import Community
from ..desk import Desk
from ..wording import wording
from .crisis import crisis_lines
from .digest import digest_card
from .weekly import weekly_card


async def write_letter(desk: Desk, community: Community, letter: Letter) -> Card | None:
    """None if there is nothing to say. A topic with no report behind it is a key of the wording."""
    match letter.topic:
        case "digest":
            return await digest_card(desk, community, letter.to, Origin.CHAT)
        case "feed_digest":
            return await digest_card(desk, community, letter.to, Origin.FEED)
        case "weekly":
            return await weekly_card(desk, community, letter.to.id)
    words = wording(community.policy.language)
    said = words.spans(letter.topic, community=community.title, **letter.args)
    if letter.topic.startswith("asked."):
        return Card(lines(said, GAP, crisis_lines(words, community.policy)))
    if letter.topic.startswith("trouble."):
        return Card(lines(words.spans("trouble.heading", community=community.title), said))
    return Card(said)
