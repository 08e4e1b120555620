"""/test: how a sentence would be read here, or a drill through the whole chain."""

from ...core.assessment import MAX_TEXT_LENGTH, Assessment, Level, Reason
from ...core.card import GAP, Card, Span, lines
from ...core.cases.case import Excerpt, Status
from ...core.cases.casework import act, open_or_join
from ...core.cases.lifecycle import Closed, Flagged
from ...core.chat import Origin, Person, Reply, Rights
from ...core.command import Option
from ...core.community import MINUTE, Coverage
from ...core.screening.context import at_thresholds
from ...core.screening.reader import Request
from ...core.store import cases
from ...core.store.transaction import Transaction
from ..cards.case import clip
from .arguments import plain
from .changes import record
from .declaration import Call, Command
from .threshold import describe

MOST_CUES = 12


async def run_test(call: Call) -> Reply:
    words, policy = call.words, call.community.policy
    if plain(call.args) == "drill":
        await call.desk.store.write(_open_drill, call)
        return words.reply("test.drill_sent", minutes=policy.delays.urgent / MINUTE)
    if not call.args:
        return words.reply("test.usage", (call.button("test.drill_button", "test", "drill"),))
    if len(call.args) > MAX_TEXT_LENGTH:
        return words.reply("general.too_long", limit=MAX_TEXT_LENGTH)
    modes = (False, True) if policy.coverage is Coverage.RULES else (True,)
    requests = [Request(call.community, call.args, models) for models in modes]
    found, _ = await call.desk.offload(call.desk.pipeline.reader.read, requests)
    thresholds = policy.thresholds_in(call.invocation.channels)
    parts = [
        _explain(call, at_thresholds(one, thresholds), models)
        for one, models in zip(found, modes, strict=True)
    ]
    footer = words.spans("test.footer", thresholds=describe(words, thresholds))
    return Reply((Card(lines(*(piece for part in parts for piece in (part, GAP)), footer)),))


def _explain(call: Call, found: Assessment, models: bool) -> tuple[Span, ...]:
    words = call.words
    reasons = words.listing(words.text(f"case.reason.{reason}") for reason in found.reasons)
    cues = words.listing(
        dict.fromkeys(words.text("general.quoted", text=clip(cue.text, 40)) for cue in found.cues[:MOST_CUES])
    )
    voters = ", ".join(f"{name} {score:.2f}" for name, score in found.voters.items())
    return lines(
        words.spans(
            f"test.by.{'models' if models else 'rules'}", level=words.spans(f"case.level.{found.level}")
        ),
        words.spans(f"test.then.{found.level}"),
        words.spans("case.why", reasons=Span(reasons)) if reasons and found.level > Level.NONE else (),
        words.spans("test.cues", cues=cues) if cues else (),
        words.spans("test.scores", risk=found.score, distress=found.distress, urgent=found.urgency),
        words.spans("test.voters", voters=Span(voters)) if models and voters else (),
    )


def _open_drill(tx: Transaction, call: Call) -> None:
    community, now = call.community, call.now
    nobody = Person("drill", call.words.text("test.drill_name"), anonymous=True)
    if earlier := cases.find_open(tx, community.id, nobody.id, Origin.DRILL):
        act(tx, community, earlier.id, Closed(Status.RESOLVED, call.user), now)
    excerpt = Excerpt(call.words.text("test.drill_text"), now, Level.URGENT, (Reason.GOODBYE,))
    open_or_join(tx, community, nobody, Origin.DRILL, excerpt, Flagged(Level.URGENT, 1.0), now)
    record(tx, call, "drill")


TEST = Command("test", Rights.ADMIN, run_test, options=(Option("sentence", suggestions=("drill",)),))
