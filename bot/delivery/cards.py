"""Sending case cards, after checking once more that only moderators will read them."""

import hashlib
from contextlib import suppress
from dataclasses import dataclass

from ...core.cases.case import Case, Stage
from ...core.cases.parcels import Alert, CaseCard, Refresh
from ...core.chat import Address, Person, Rights
from ...core.community import Community
from ...core.errors import PlatformError, UnreachableError
from ...core.ports import Trouble
from ...core.store import cases, outbox, team
from ...core.store.transaction import Transaction
from ..access import anyone_on_duty, rights_of, room_is_private, subject_reads_room
from ..cards.case import CaseView, case_card, clip, list_card, view_case
from .alerts import is_stale
from .errand import Errand


@dataclass(frozen=True)
class _Due:
    view: CaseView
    alert: Alert
    key: str


async def send_cards(errand: Errand) -> None:
    first = errand.items[0].parcel
    assert isinstance(first, CaseCard)
    to, community = first.to, errand.community
    due = await errand.desk.store.read(_still_due, errand)
    allowed: list[_Due] = []
    message_id = None
    try:
        allowed = await (_for_person(errand, to, due) if to.private else _for_room(errand, to, due))
        if allowed:
            ping = () if to.private else await _ping(errand, allowed)
            if len(allowed) == 1:
                card = case_card(community, allowed[0].view, allowed[0].alert.occasion, ping)
            else:
                card = list_card(community, [one.view.case for one in allowed], ping)
            message_id = await errand.platform.send(to, card, _key(allowed))
    except UnreachableError:
        allowed = []
        await _report_unreachable(errand, to)

    def record(tx: Transaction) -> None:
        now = errand.desk.clock()
        for one in due:
            if one in allowed:
                cases.mark_delivered(tx, one.view.case.id, now)
            else:
                _try_others(tx, one, now)
        if message_id is not None and len(allowed) == 1:
            keep_copy(tx, allowed[0].view.case, to, message_id, now)
        if allowed and (place := team.find(tx, community, to.id)) and not place.reachable:
            team.place(tx, community, place.person, reachable=True)

    await errand.finish(record)


def keep_copy(tx: Transaction, shown: Case, to: Address, message_id: str, now: float) -> None:
    """Note where a card stands, and refresh it if the case moved on while the card was on its way."""
    case = cases.get(tx, shown.community_id, shown.id)
    if case is None:
        return
    if case.subject is not None:
        cases.add_copy(tx, case.id, to, message_id)
    if (case.status, case.moderator, case.subject) != (shown.status, shown.moderator, shown.subject):
        outbox.add(tx, case.community_id, Refresh(to, message_id), now, case)


async def refresh_card(errand: Errand) -> None:
    item = errand.items[0]
    assert isinstance(item.parcel, Refresh)
    view = await errand.desk.store.read(view_case, item.community_id, item.case_id or 0)
    if view:
        await errand.platform.edit(item.parcel.to, item.parcel.message_id, case_card(errand.community, view))
    await errand.finish()


def _still_due(tx: Transaction, errand: Errand) -> list[_Due]:
    """One for each case; of several alerts on it, the latest."""
    due: dict[int, _Due] = {}
    for item in errand.items:
        assert isinstance(item.parcel, CaseCard)
        view = view_case(tx, item.community_id, item.case_id or 0)
        if view and not is_stale(errand.community, view.case, item.parcel.alert):
            due[view.case.id] = _Due(view, item.parcel.alert, item.key)
    return list(due.values())


async def _for_person(errand: Errand, to: Address, due: list[_Due]) -> list[_Due]:
    desk, community = errand.desk, errand.community
    # A community that has removed the bot can no longer be asked, and its team is all that is left to go by.
    if not due or community.removed_at is not None:
        return due if await desk.store.read(team.find, community, to.id) else []
    if await rights_of(desk, community, Person(to.id, "")) >= Rights.MODERATOR:
        return due
    return []


async def _for_room(errand: Errand, to: Address, due: list[_Due]) -> list[_Due]:
    desk, community, room = errand.desk, errand.community, errand.community.policy.room
    if not due or room is None or room.channel != to.id:
        return []
    if not await room_is_private(desk, community, room):
        await desk.report(community, Trouble.ROOM_EXPOSED)
        return []
    return [one for one in due if not await subject_reads_room(desk, community, room, one.view.case)]


def _key(due: list[_Due]) -> str:
    """A platform drops a repeat by its key, so a retry that has gathered other cases needs another."""
    return hashlib.sha256(" ".join(sorted(one.key for one in due)).encode()).hexdigest()[:24]


async def _ping(errand: Errand, due: list[_Due]) -> tuple[str, ...]:
    """Those on duty, since a channel may notify nobody. The backups too if it is overdue or nobody is."""
    desk, community, room = errand.desk, errand.community, errand.community.policy.room
    if room is None:
        return ()
    backups = any(one.alert.stage > Stage.DUTY for one in due)
    if not backups and not any(one.on_duty for one in await desk.store.read(team.members, community.id)):
        backups = True
        with suppress(PlatformError):
            backups = not await anyone_on_duty(desk, community)
    return tuple(filter(None, (room.duty_role, room.backup_role if backups else None)))


async def _report_unreachable(errand: Errand, to: Address) -> None:
    desk, community = errand.desk, errand.community
    if not to.private:
        await desk.report(community, Trouble.ROOM_UNREACHABLE)
    elif place := await desk.store.write(_mark_unreachable, community, to.id):
        await desk.report(community, Trouble.MODERATOR_UNREACHABLE, clip(place.name))


def _mark_unreachable(tx: Transaction, community: Community, user_id: str) -> Person | None:
    place = team.find(tx, community, user_id)
    return place and team.place(tx, community, place.person, reachable=False).person


def _try_others(tx: Transaction, due: _Due, now: float) -> None:
    """Pass the alert on at once, unless it has reached someone else or still may."""
    case = due.view.case
    delivered = cases.delivered_at(tx, case.id)
    if delivered is not None and delivered >= due.alert.raised_at:
        return
    if not outbox.waiting(tx, case.community_id, [CaseCard.kind], case.id):
        outbox.add(tx, case.community_id, due.alert, now, case)
