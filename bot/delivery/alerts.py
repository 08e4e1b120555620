"""Choosing who gets an alert. When a stage has nobody, the next is tried; with nobody at all, it is held."""

import logging
from collections.abc import Sequence
from dataclasses import replace

from ...core.cases.case import Case, Occasion, Stage
from ...core.cases.parcels import Alert, CaseCard
from ...core.chat import Address, Origin, Rights
from ...core.community import MINUTE, Community, Moderator
from ...core.errors import PlatformError, UnreachableError
from ...core.ports import Trouble
from ...core.store import cases, communities, outbox, team
from ...core.store.outbox import Item
from ...core.store.transaction import Transaction
from .errand import Errand

log = logging.getLogger(__name__)

LONGEST_HOLD = 10 * MINUTE


async def address_alerts(errand: Errand) -> None:
    store, now = errand.desk.store, errand.desk.clock()
    # The platform is asked for its staff only when the team is not enough, so it cannot slow a first card.
    left = await store.write(_address_all, errand.community, errand.items, None, now)
    if not left:
        return
    room = errand.community.policy.room
    try:
        staff = await errand.platform.staff(errand.community.chat, room, Rights.MODERATOR)
    except PlatformError as error:
        log.warning("Could not list the staff of community %d: %s", errand.community.id, error)
        if not isinstance(error, UnreachableError) and left[0].attempts < 3:
            raise
        staff = []
    held = await store.write(_address_all, errand.community, left, [person.id for person in staff], now)
    if held:
        log.error("Nobody can be reached in community %d; its alerts are held.", errand.community.id)
        await errand.desk.report(errand.community, Trouble.NOBODY_ON_DUTY)


def is_stale(community: Community, case: Case, alert: Alert) -> bool:
    """Whether a moderator has dealt with the case since the alert was raised, or a reminder is no use."""
    if case.closed:
        return case.moderator is not None
    # Once the bot is removed, rights cannot be checked and so nobody can claim.
    needless = case.moderator is not None or community.removed_at is not None
    return needless and alert.occasion in (Occasion.UNCLAIMED, Occasion.IDLE)


def _address_all(
    tx: Transaction, community: Community, items: Sequence[Item], staff: list[str] | None, now: float
) -> list[Item]:
    """Turn alerts into cards, and return those that need the staff or, with the staff given, are held."""
    communities.lock(tx, community.id)
    moderators = team.members(tx, community.id)
    left: list[Item] = []
    for item in items:
        alert, case = item.parcel, cases.get(tx, community.id, item.case_id or 0)
        assert isinstance(alert, Alert)
        if case is None or case.subject is None or is_stale(community, case, alert):
            outbox.finish(tx, [item])
            continue
        never_seen = cases.delivered_at(tx, case.id) is None
        stage, addresses = _first_stage_with_anyone(community, case, alert, moderators, staff, never_seen)
        if addresses:
            sent = replace(alert, stage=stage, tried=(*alert.tried, *addresses))
            outbox.finish(tx, [item])
            for address in addresses:
                outbox.add(tx, community.id, CaseCard(address, sent), now, case)
            continue
        # Telling the staff that an alert is held would give away a case about one of them.
        if not any(case.is_about(user_id) for user_id in staff or ()):
            left.append(item)
        if staff is not None:
            outbox.finish(tx, [item])
            _hold(tx, case, alert, now)
    return left


def _hold(tx: Transaction, case: Case, alert: Alert, now: float) -> None:
    # One held alert is enough, however often the case escalates meanwhile.
    if not case.closed and not outbox.waiting(tx, case.community_id, [Alert.kind], case.id):
        wait = min(max(now - alert.raised_at, MINUTE / 2), LONGEST_HOLD)
        outbox.add(tx, case.community_id, replace(alert, stage=Stage.DUTY, tried=()), now + wait, case)


def _first_stage_with_anyone(
    community: Community,
    case: Case,
    alert: Alert,
    moderators: list[Moderator],
    staff: list[str] | None,
    never_seen: bool,
) -> tuple[Stage, list[Address]]:
    for stage in list(Stage)[alert.stage :]:
        if stage is Stage.EVERYONE and staff is None:
            break
        # After an outage, the stages that were slept through hear of it too.
        stages = list(Stage)[: stage + 1] if never_seen or stage is Stage.EVERYONE else [stage]
        found = [
            one for each in stages for one in _recipients(community, case, alert, each, moderators, staff)
        ]
        wanted = [one for one in dict.fromkeys(found) if one not in alert.tried and not case.is_about(one.id)]
        if wanted:
            return stage, wanted
    return Stage.EVERYONE, []


def _recipients(
    community: Community,
    case: Case,
    alert: Alert,
    stage: Stage,
    moderators: list[Moderator],
    staff: list[str] | None,
) -> list[Address]:
    holder = [Address(case.moderator.id)] if case.moderator and stage is Stage.DUTY else []
    if holder and alert.occasion is Occasion.HANDED_OVER:
        return holder
    if case.origin is Origin.FEED:
        readers = [Address(one.person.id) for one in moderators if one.feeds]
        # Strangers' posts wake the staff only when nobody reads the feeds.
        if stage is not Stage.EVERYONE or any(reader not in alert.tried for reader in readers):
            return holder + readers
    if stage is Stage.EVERYONE:
        return [Address(user_id) for user_id in staff or ()]
    room = community.policy.room
    in_room = [Address(room.channel, private=False)] if room else []
    if stage is Stage.DUTY and in_room and in_room[0] not in alert.tried:
        return in_room
    if stage is Stage.DUTY:
        return holder + [Address(one.person.id) for one in moderators if one.on_duty]
    backups = [Address(one.person.id) for one in moderators if one.backup]
    return backups + in_room if room and room.backup_role else backups
