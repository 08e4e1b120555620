"""/mydata and /forget: what is stored about the person who asks, in every community, and erasing it."""

from ...core.card import GAP, Attachment, Card, Span, lines
from ...core.cases import erasure
from ...core.cases.case import Case
from ...core.chat import Reply, Rights
from ...core.community import DAY, Community
from ...core.store import cases, communities, members, team
from ...core.store.transaction import Transaction
from .choices import standing
from .declaration import Call, Command, Scope
from .help import answer_member

MOST_LINES = 12
EVERYTHING = 2**31 - 1


async def show_data(call: Call) -> Reply:
    return await call.desk.store.read(_stored, call)


async def forget(call: Call) -> Reply:
    desk = call.desk
    await desk.store.write(erasure.forget, call.invocation.platform, call.user.id, call.now)
    await desk.offload(desk.pipeline.forget, call.user.id)
    desk.drafts.forget(call.user.id)
    await desk.offload(desk.store.scrub)
    on_a_team = await desk.store.read(team.communities_of, call.invocation.platform, call.user.id)
    return await answer_member(call, "member.forgotten", *["member.data.team_stays"] * bool(on_a_team))


def _stored(tx: Transaction, call: Call) -> Reply:
    words, platform, user_id = call.words, call.invocation.platform, call.user.id
    facts: list[tuple[Span, ...]] = []
    written: list[str] = []
    for (community_id, _), chosen in members.preferences_of(tx, platform, [user_id]).items():
        community = communities.get(tx, community_id)
        choice = standing(call, community.policy.coverage, chosen)
        facts.append(words.spans("member.data.choice", community=community.title or "—", choice=choice))
    for community_id in team.communities_of(tx, platform, user_id):
        facts.append(words.spans("member.data.team", community=communities.get(tx, community_id).title))
    own = cases.about(tx, platform, user_id)
    for case in own:
        community = communities.get(tx, case.community_id)
        excerpts = cases.excerpts(tx, case.id, EVERYTHING)
        facts.append(
            _case_line(call, community, case, len(excerpts), len(cases.notes(tx, case.id, EVERYTHING)))
        )
        zone = community.policy.timezone
        written += [
            f"{community.title} {words.moment(one.sent_at, zone)}\n{one.text}" for one in reversed(excerpts)
        ]
    if not facts:
        return words.reply("member.data.nothing")
    summary = Card(
        lines(words.spans("member.data.heading"), *facts[:MOST_LINES], GAP, words.spans("member.data.footer"))
    )
    if not own and len(facts) <= MOST_LINES:
        return Reply((summary,))
    whole = "\n\n".join([*(Card(fact).text for fact in facts), *written]).encode("utf-8-sig")
    file = Card(words.spans("member.data.file"), attachment=Attachment("my-data.txt", whole))
    return Reply((summary, file), secret=bool(own), community_id=own[0].community_id if own else None)


def _case_line(call: Call, community: Community, case: Case, messages: int, notes: int) -> tuple[Span, ...]:
    words, policy = call.words, community.policy
    erased_at = (case.closed_at or 0) + policy.retention_days * DAY
    return words.spans(
        "member.data.closed_case" if case.closed else "member.data.open_case",
        community=community.title,
        time=Span(words.moment(case.opened_at, policy.timezone)),
        messages=messages,
        notes=notes,
        days=policy.retention_days,
        erased=Span(words.moment(erased_at, policy.timezone)),
    )


MYDATA = (
    Command("mydata", Rights.MEMBER, show_data, Scope.ANYWHERE),
    Command("forget", Rights.MEMBER, forget, Scope.ANYWHERE),
)
