"""/status: whether an alert would get through right now, and the fix if it would not."""

from functools import partial

from ...core.card import GAP, Card, Span, lines
from ...core.cases.parcels import Alert, CaseCard
from ...core.chat import Reply, Rights
from ...core.ports import Trouble
from ...core.store import cases, outbox, reports, team
from ...core.store.transaction import Transaction
from ..jobs.health import find_troubles
from .declaration import Call, Command
from .preview import week_of_scores
from .questions import QUESTIONS
from .threshold import describe


async def show_status(call: Call) -> Reply:
    words, community, store = call.words, call.community, call.desk.store
    policy = community.policy
    troubles = await find_troubles(call.desk, community)
    if community.announced != policy.coverage:
        troubles.append((Trouble.CANNOT_POST, ""))
    moderators = await store.read(team.members, community.id)
    _, open_cases = await store.read(reports.open_cases, community, call.user.id, 0)
    waiting = await store.read(_alerts_waiting, call)
    blind = community.coverage is None or any(trouble.blinds for trouble, _ in troubles)
    advice = {
        "trial": policy.on_trial(call.now),
        "no_backup": not any(one.backup for one in moderators)
        and not (policy.room and policy.room.backup_role),
        "no_region": not (policy.region or policy.crisis_lines),
        "encoder_off": not call.desk.settings.encoder,
    }
    body = lines(
        words.spans("status.blind" if blind else "status.screening", community=community.title),
        words.spans(
            "general.pair",
            name=words.spans("settings.coverage.title"),
            value=QUESTIONS["coverage"].current(call, policy),
        ),
        words.spans("status.thresholds", value=describe(words, policy.thresholds)),
        words.spans("status.counts", read=sum(await week_of_scores(call)), open=open_cases, waiting=waiting),
        words.spans(
            "status.team",
            duty=sum(one.on_duty for one in moderators),
            backup=sum(one.backup for one in moderators),
        ),
        GAP,
        *(
            (Span("⚠️ "), *words.spans(f"trouble.{trouble}", detail=detail))
            for trouble, detail in dict.fromkeys(troubles)
        ),
        () if troubles else words.spans("status.no_faults"),
        *(words.spans(f"status.advice.{name}") for name, applies in advice.items() if applies),
        words.spans("reports.not_safe"),
    )
    return Reply((Card(body, ((call.button("test.drill_button", "test", "drill"),),)),))


def _alerts_waiting(tx: Transaction, call: Call) -> int:
    """Leaves out those about the admin who asks."""
    waiting = partial(outbox.waiting, tx, call.community.id, [Alert.kind, CaseCard.kind])
    return waiting() - sum(
        waiting(case.id) for case in cases.about(tx, call.invocation.platform, call.user.id)
    )


STATUS = Command("status", Rights.ADMIN, show_status)
