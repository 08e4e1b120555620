"""Looking for trouble before an alert depends on it."""

import logging

from ...core.cases.parcels import Notice
from ...core.chat import Rights
from ...core.community import DAY, Community
from ...core.errors import PlatformError, UnreachableError
from ...core.faults import log_fault
from ...core.ports import Trouble
from ...core.store import communities, marks, outbox, team
from ..access import anyone_on_duty, room_is_private
from ..cards.case import clip
from ..desk import Desk

log = logging.getLogger(__name__)

# An admin may live with these, so they are told when they begin and then weekly: daily would only nag.
_WEEKLY = (Trouble.CANNOT_READ, Trouble.CANNOT_MANAGE)
_MARK = "standing_troubles"


async def check_communities(desk: Desk) -> None:
    for community in await desk.store.read(communities.every):
        if not community.is_set_up or community.removed_at is not None or not desk.holds(community):
            continue
        try:
            troubles = await find_troubles(desk, community)
            if (Trouble.REMOVED, "") in troubles:
                await desk.set_present(community, present=False)
                continue
            await _report(desk, community, troubles)
            await _drop_former_moderators(desk, community)
        except PlatformError as error:
            log_fault(log, f"checking community {community.id}", error)
        if community.announced != community.policy.coverage:
            await desk.store.write(outbox.add, community.id, Notice(), desk.clock())


async def find_troubles(desk: Desk, community: Community) -> list[tuple[Trouble, str]]:
    found = [(trouble, "") for trouble in await desk.platforms[community.platform].diagnose(community.chat)]
    moderators = await desk.store.read(team.members, community.id)
    if room := community.policy.room:
        try:
            if not await room_is_private(desk, community, room):
                found.append((Trouble.ROOM_EXPOSED, ""))
        except UnreachableError:
            found.append((Trouble.ROOM_UNREACHABLE, ""))
    else:
        working = [one for one in moderators if one.on_duty or one.backup]
        found += [
            (Trouble.MODERATOR_UNREACHABLE, clip(one.person.name)) for one in working if not one.reachable
        ]
    if (Trouble.REMOVED, "") not in found and not await anyone_on_duty(desk, community):
        found.append((Trouble.NOBODY_ON_DUTY, ""))
    # An operator who turned the encoder off has not lost it.
    if desk.detector.encoder_problem and desk.settings.encoder:
        found.append((Trouble.ENCODER_MISSING, ""))
    return found


async def _report(desk: Desk, community: Community, troubles: list[tuple[Trouble, str]]) -> None:
    week = int(desk.clock() // (7 * DAY))
    standing = [f"{trouble}:{week}" for trouble, _ in troubles if trouble in _WEEKLY]
    told = (await desk.store.read(marks.get, community.id, _MARK) or "").split()
    for trouble, detail in troubles:
        if f"{trouble}:{week}" not in told:
            await desk.report(community, trouble, detail)
    if standing != told:
        await desk.store.write(marks.put, community.id, _MARK, " ".join(standing))


async def _drop_former_moderators(desk: Desk, community: Community) -> None:
    for one in await desk.store.read(team.members, community.id):
        # Not `rights_of`, which takes a refusal for a no: safe for one card, it would empty the team.
        rights = await desk.platforms[community.platform].rights(
            community.chat, community.policy.room, one.person.id
        )
        if rights < (Rights.MEMBER if one.appointed else Rights.MODERATOR):
            await desk.store.write(team.remove, community, one.person.id)
