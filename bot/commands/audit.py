"""/audit: who changed what, and who viewed a message."""

from ...core.card import Card, Span, lines
from ...core.chat import Reply, Rights
from ...core.store import audit, cases
from ...core.store.transaction import Transaction
from ..cards.case import clip
from .arguments import whole_number
from .declaration import Call, Command

PAGE = 12


async def show_audit(call: Call) -> Reply:
    words, community = call.words, call.community
    skip = min(whole_number(call.args) or 0, 2**31)
    deeds = await call.desk.store.read(_visible, call, skip)
    entries = [
        words.spans(
            "audit.line",
            time=Span(words.moment(deed.at, community.policy.timezone)),
            name=clip(deed.by.name, 40),
            deed=words.spans(f"audit.deed.{deed.action}", detail=deed.detail, number=deed.case_id or 0),
        )
        for deed in deeds[:PAGE]
    ]
    body = lines(
        words.spans("audit.heading", community=community.title), *entries or [words.spans("audit.empty")]
    )
    more = ((call.button("general.earlier", "audit", skip + PAGE),),) if len(deeds) > PAGE else ()
    return Reply((Card(body, more),), replace=True)


def _visible(tx: Transaction, call: Call, skip: int) -> list[audit.Deed]:
    own = [case.id for case in cases.about(tx, call.invocation.platform, call.user.id)]
    return audit.recent(tx, call.community.id, PAGE + 1, skip, without_cases=own)


AUDIT = Command("audit", Rights.ADMIN, show_audit)
