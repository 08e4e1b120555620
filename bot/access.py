"""Who is what to a community. The platform is asked at each use, so lost rights take effect at once."""

import asyncio

from ..core.cases.case import Case
from ..core.chat import Origin, Person, Rights
from ..core.community import Community, Room
from ..core.errors import PlatformError, UnreachableError
from ..core.store import cases, communities, members, outbox, team
from ..core.store.transaction import Transaction
from .desk import Desk

# With more communities than this, only those in which a person has left a trace are asked about.
ASK_ALL_UP_TO = 20


async def rights_of(desk: Desk, community: Community, person: Person) -> Rights:
    if person.anonymous:
        return Rights.OUTSIDER
    try:
        rights = await desk.platforms[community.platform].rights(
            community.chat, community.policy.room, person.id
        )
    except UnreachableError:
        return Rights.OUTSIDER
    if rights is Rights.MEMBER:
        place = await desk.store.read(team.find, community, person.id)
        if place and place.appointed:
            return Rights.MODERATOR
    return rights


async def room_is_private(desk: Desk, community: Community, room: Room) -> bool:
    appointed = [one.person.id for one in await desk.store.read(team.members, community.id) if one.appointed]
    return await desk.platforms[community.platform].room_is_private(community.chat, room, appointed)


async def subject_reads_room(desk: Desk, community: Community, room: Room, case: Case) -> bool:
    """Whether a case is about someone who would see it there."""
    if case.origin is not Origin.CHAT or case.subject is None or case.subject.anonymous:
        return False
    return await desk.platforms[community.platform].can_read_room(community.chat, room, case.subject.id)


async def anyone_on_duty(desk: Desk, community: Community) -> bool:
    """Whether a first card would notify anyone. In a room without roles, all who read it are on duty."""
    room = community.policy.room
    if room is None:
        return any(one.on_duty and one.reachable for one in await desk.store.read(team.members, community.id))
    platform = desk.platforms[community.platform]
    return room.duty_role is None or await platform.role_is_held(community.chat, room.duty_role)


async def communities_of(desk: Desk, platform: str, person: Person, least: Rights) -> list[Community]:
    """The communities in which a person has at least those rights."""
    heard_in = await desk.offload(desk.pipeline.heard_in, person.id)
    candidates = await desk.store.read(_candidates, platform, person.id, heard_in)
    asked = (rights_of(desk, community, person) for community in candidates)
    answers = await asyncio.gather(*asked, return_exceptions=True)
    found = [
        one
        for one, rights in zip(candidates, answers, strict=True)
        if isinstance(rights, Rights) and rights >= least
    ]
    # One chat that fails must not hide the others, but "none" must not be said when we do not know.
    for answer in answers:
        if isinstance(answer, BaseException) and not (found and isinstance(answer, PlatformError)):
            raise answer
    return found


async def note_reachable(desk: Desk, platform: str, person: Person) -> None:
    """Someone has written to the bot in private, so held alerts may now reach them."""

    def note(tx: Transaction, teams: list[int]) -> None:
        for community in (communities.get(tx, community_id) for community_id in sorted(teams)):
            team.place(tx, community, person, reachable=True)
            outbox.hasten_alerts(tx, community.id, desk.clock())

    if teams := await desk.store.read(team.communities_of, platform, person.id):
        await desk.store.write(note, teams)


def _candidates(tx: Transaction, platform: str, user_id: str, heard_in: list[int]) -> list[Community]:
    live = [one for one in communities.every(tx, platform) if one.removed_at is None and one.is_set_up]
    if len(live) <= ASK_ALL_UP_TO:
        return live
    traces = {
        *heard_in,
        *team.communities_of(tx, platform, user_id),
        *(community_id for community_id, _ in members.preferences_of(tx, platform, [user_id])),
        *(case.community_id for case in cases.about(tx, platform, user_id)),
    }
    return [community for community in live if community.id in traces]
