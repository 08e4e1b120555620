"""Looking for trouble before an alert depends on it."""

import logging

from ...core.cases.parcels import Notice
from ...core.chat import Rights
from ...core.community import Community
from ...core.errors import PlatformError, UnreachableError
from ...core.faults import log_fault
from ...core.ports import Trouble
from ...core.store import communities, outbox, team
from ..access import room_is_private
from ..cards.case import clip
from ..desk import Desk

log = logging.getLogger(__name__)

# Told once when they happen, or shown by /status: a daily reminder would only nag.
_NOT_REPEATED = (Trouble.CANNOT_PIN, Trouble.CANNOT_READ, Trouble.CANNOT_MANAGE)


async def check_communities(desk: Desk) -> None:
    for community in await desk.store.read(communities.every):
        if not community.is_set_up or community.removed_at is not None or not desk.holds(community):
            continue
        try:
            troubles = await find_troubles(desk, community)
            for trouble, detail in troubles:
                if trouble is Trouble.REMOVED:
                    await desk.set_present(community, present=False)
                elif trouble not in _NOT_REPEATED:
                    await desk.report(community, trouble, detail)
            if (Trouble.REMOVED, "") not in troubles:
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
        if not any(one.on_duty and one.reachable for one in moderators):
            found.append((Trouble.NOBODY_ON_DUTY, ""))
    # An operator who turned the encoder off has not lost it.
    if desk.detector.encoder_problem and desk.settings.encoder:
        found.append((Trouble.ENCODER_MISSING, ""))
    return found


async def _drop_former_moderators(desk: Desk, community: Community) -> None:
    for one in await desk.store.read(team.members, community.id):
        # Not `rights_of`, which takes a refusal for a no: safe for one card, it would empty the team.
        rights = await desk.platforms[community.platform].rights(
            community.chat, community.policy.room, one.person.id
        )
        if rights < (Rights.MEMBER if one.appointed else Rights.MODERATOR):
            await desk.store.write(team.remove, community, one.person.id)
