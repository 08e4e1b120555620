"""Everything in the outbox that is not a case card: announcements, letters, removals and the notice."""

from ...core.cases.parcels import Announcement, Audience, Letter, Removal
from ...core.chat import Address, Person, Rights
from ...core.errors import UnreachableError
from ...core.ports import Trouble
from ...core.store import outbox, team
from ...core.store.transaction import Transaction
from ..access import rights_of, room_is_private
from ..cards.letters import write_letter
from ..notice import post_notice
from .errand import Errand


async def address_announcement(errand: Errand) -> None:
    parcel, community = errand.items[0].parcel, errand.community
    assert isinstance(parcel, Announcement)
    needs = Rights.ADMIN if parcel.audience is Audience.ADMINS else Rights.MODERATOR
    addresses = await _audience(errand, parcel.audience)

    def write_to_each(tx: Transaction) -> None:
        for address in addresses:
            outbox.add(
                tx, community.id, Letter(address, parcel.topic, parcel.args, needs), errand.desk.clock()
            )

    await errand.finish(write_to_each)


async def send_letter(errand: Errand) -> None:
    item = errand.items[0]
    letter = item.parcel
    assert isinstance(letter, Letter)
    if await _may_read(errand, letter) and (
        card := await write_letter(errand.desk, errand.community, letter)
    ):
        await errand.platform.send(letter.to, card, item.key)
    await errand.finish()


async def remove_message(errand: Errand) -> None:
    removal = errand.items[0].parcel
    assert isinstance(removal, Removal)
    await errand.platform.delete(removal.to, removal.message_id)
    await errand.finish()


async def send_notice(errand: Errand) -> None:
    try:
        await post_notice(errand.desk, errand.community, errand.items[0].key)
    except UnreachableError:
        await errand.desk.report(errand.community, Trouble.CANNOT_POST)
    await errand.finish()


async def _audience(errand: Errand, audience: Audience) -> list[Address]:
    community, room = errand.community, errand.community.policy.room
    moderators = await errand.desk.store.read(team.members, community.id)
    in_room = [Address(room.channel, private=False)] if room else []
    if audience is Audience.FEED_READERS and (readers := [one for one in moderators if one.feeds]):
        return [Address(one.person.id) for one in readers]
    if audience is Audience.MODERATORS:
        working = [Address(one.person.id) for one in moderators if one.on_duty or one.backup]
        if in_room and await _room_will_do(errand):
            return in_room
        if working:
            return working
    try:
        admins = await errand.platform.staff(community.chat, room, Rights.ADMIN)
    except UnreachableError:
        admins = []
    # A platform may not know all its admins, so the team is tried too. Rights are checked at sending.
    people = dict.fromkeys(person.id for person in (*admins, *(one.person for one in moderators)))
    # Admins may have closed their private messages, so a failure is told in the room as well.
    return [*map(Address, people), *(in_room if audience is Audience.ADMINS else [])]


async def _may_read(errand: Errand, letter: Letter) -> bool:
    community, room = errand.community, errand.community.policy.room
    if not letter.to.private:
        return room is not None and room.channel == letter.to.id and await _room_will_do(errand)
    if letter.needs is Rights.OUTSIDER:
        return True
    if community.removed_at is not None:
        return letter.topic == f"trouble.{Trouble.REMOVED}"
    return await rights_of(errand.desk, community, Person(letter.to.id, "")) >= letter.needs


async def _room_will_do(errand: Errand) -> bool:
    room = errand.community.policy.room
    try:
        return room is not None and await room_is_private(errand.desk, errand.community, room)
    except UnreachableError:
        return False
