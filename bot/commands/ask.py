"""Ask a moderator: the member sees what will be shared, and then a case opens whatever the score."""

from ...core.assessment import Assessment, Level
from ...core.card import GAP, Card, Span, Style, lines
from ...core.cases.case import Excerpt
from ...core.cases.casework import open_or_join
from ...core.cases.lifecycle import Asked
from ...core.chat import Origin, Reply, Rights
from ...core.screening.finding import EXCERPT_LENGTH
from ..cards.case import clip
from ..cards.crisis import crisis_lines
from .declaration import Call, Command

PREVIEW_LENGTH = 600


async def offer(call: Call) -> Reply:
    words, text = call.words, _drafted(call)
    shared = {
        "community": call.community.title,
        "name": clip(call.user.name),
        "days": call.community.policy.retention_days,
    }
    shown = text if len(text) <= PREVIEW_LENGTH else f"{text[:PREVIEW_LENGTH]}…"
    body = lines(
        words.spans("member.ask.with_text" if text else "member.ask.name_only", **shared),
        (Span(shown, Style.QUOTE, foreign=True),) if text else (),
        words.spans("member.ask.terms", **shared),
    )
    buttons = [call.button("member.ask.send", "asknow", call.args if text else "")]
    if text:
        buttons.append(call.button("member.ask.send_name_only", "asknow"))
    return Reply((Card(body, tuple((button,) for button in buttons)),))


async def send(call: Call) -> Reply:
    text = _drafted(call)
    if call.args and not text:
        # The words were forgotten meanwhile, so what is shared is no longer what was shown.
        return await offer(call)
    found = await call.desk.offload(call.desk.detector.assess, text) if text else Assessment(Level.NONE, 0.0)
    reasons = found.reasons if found.level > Level.NONE else ()
    excerpt = Excerpt(text, call.now, max(found.level, Level.DISTRESS), reasons, asked=True)
    community = call.community
    await call.desk.store.write(
        open_or_join, community, call.user, Origin.CHAT, excerpt, Asked(found.level), call.now
    )
    body = lines(
        call.words.spans("member.ask.sent", community=community.title),
        GAP,
        crisis_lines(call.words, community.policy),
    )
    return Reply((Card(body),), replace=True)


def _drafted(call: Call) -> str:
    draft = call.desk.drafts.find(call.invocation, call.args)
    return draft.args.strip()[:EXCERPT_LENGTH] if draft else ""


ASK = (
    Command("ask", Rights.MEMBER, offer, listed=False, metered=False),
    Command("asknow", Rights.MEMBER, send, listed=False, metered=False),
)
