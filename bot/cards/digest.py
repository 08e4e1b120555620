"""The daily digest: quiet cases, ranked, which woke nobody. It names no one."""

from collections.abc import Sequence

from ...core.card import Card, Span, lines, rows
from ...core.cases.case import Case
from ...core.cases.parcels import Letter
from ...core.chat import Address, Origin, Rights
from ...core.community import Community
from ...core.store import outbox, reports, team
from ...core.store.transaction import Transaction
from ..access import subject_reads_room
from ..desk import Desk
from ..wording import Wording, wording
from .case import level_name, open_button

DIGEST_LENGTH = 20


async def digest_card(desk: Desk, community: Community, to: Address, origin: Origin) -> Card | None:
    quiet, total = await desk.store.read(
        reports.open_cases, community, to.id, DIGEST_LENGTH, quiet_from=origin
    )
    room = community.policy.room
    if room and not to.private:
        hidden = [case for case in quiet if await subject_reads_room(desk, community, room, case)]
        if hidden:
            await desk.store.write(_send_privately, community, hidden, desk.clock())
        quiet, total = [case for case in quiet if case not in hidden], total - len(hidden)
    if not quiet:
        return None
    words = wording(community.policy.language)
    body = lines(
        words.spans(f"reports.digest.{origin}", count=total, community=community.title),
        *case_lines(words, community, quiet),
        words.spans("reports.digest.more", count=total - len(quiet)) if total > len(quiet) else (),
    )
    return Card(body, rows((open_button(community, case) for case in quiet), 5), silent=True)


def case_lines(words: Wording, community: Community, listed: Sequence[Case]) -> list[tuple[Span, ...]]:
    return [
        words.spans(
            f"reports.line.{case.status}",
            number=case.id,
            level=Span(level_name(words, case)),
            time=Span(words.moment(case.opened_at, community.policy.timezone)),
        )
        for case in listed
    ]


def _send_privately(tx: Transaction, community: Community, hidden: list[Case], now: float) -> None:
    for one in team.members(tx, community.id):
        if not all(case.is_about(one.person.id) for case in hidden):
            outbox.add(
                tx, community.id, Letter(Address(one.person.id), "digest", needs=Rights.MODERATOR), now
            )
