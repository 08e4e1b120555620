"""Changing who is on the team, for /team, /duty and invitations."""

import secrets

from ...core.chat import Address, Person, Rights
from ...core.community import Moderator
from ...core.errors import InputError, UnreachableError
from ...core.ports import Trouble
from ...core.store import outbox, team
from ...core.store.transaction import Transaction
from ..cards.case import clip
from ..wording import Wording
from .changes import record
from .declaration import Call

DUTIES = ("on_duty", "backup", "feeds")


async def colleagues(call: Call) -> dict[str, Person]:
    """The team, and the staff who could join it, by id."""
    community = call.community
    staff = await call.platform.staff(community.chat, community.policy.room, Rights.MODERATOR)
    moderators = await call.desk.store.read(team.members, community.id)
    return {person.id: person for person in (*(one.person for one in moderators), *staff)}


async def place_on_team(call: Call, person: Person, **choices: bool) -> Moderator:
    def place(tx: Transaction) -> Moderator:
        moderator = team.place(tx, call.community, person, **choices)
        record(tx, call, "team", f"{person.name}: {duties(call.words, moderator)}")
        outbox.hasten_alerts(tx, call.community.id, call.now)
        return moderator

    if person.id != call.user.id and any(choices.values()) and call.community.policy.room is None:
        # Better to learn now than at 03:00 that they have never started the bot.
        choices["reachable"] = await _greet(call, person)
    moderator = await call.desk.store.write(place)
    await _match_roles(call, person, moderator)
    if not moderator.reachable:
        await call.desk.report(call.community, Trouble.MODERATOR_UNREACHABLE, clip(person.name))
    return moderator


async def remove_from_team(call: Call, person: Person) -> None:
    def remove(tx: Transaction) -> None:
        team.remove(tx, call.community, person.id)
        record(tx, call, "team_removed", person.name)

    await call.desk.store.write(remove)
    await _match_roles(call, person, None)


def duties(words: Wording, moderator: Moderator) -> str:
    held = [duty for duty in DUTIES if getattr(moderator, duty)] or ["off_duty"]
    return words.listing(
        words.text(f"team.is.{duty}") for duty in [*held, *["unreachable"] * (not moderator.reachable)]
    )


async def _greet(call: Call, person: Person) -> bool:
    card = call.words.card("team.greeting", community=call.community.title, name=clip(call.user.name))
    try:
        await call.platform.send(Address(person.id), card, secrets.token_hex(12))
    except UnreachableError:
        return False
    return True


async def _match_roles(call: Call, person: Person, place: Moderator | None) -> None:
    community = call.community
    if room := community.policy.room:
        try:
            await call.platform.assign_roles(community.chat, room, person.id, place)
        except UnreachableError:
            # The roles decide who is pinged, so the reply must not claim a change that did not happen.
            raise InputError(call.words.text(f"trouble.{Trouble.CANNOT_MANAGE}")) from None
