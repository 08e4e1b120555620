"""/team: moderators, backups, delays, and the moderators' own group."""

from dataclasses import fields, replace

from ...core.card import GAP, Button, Card, Span, lines, rows
from ...core.chat import Person, Reply, Rights
from ...core.command import Option, OptionKind
from ...core.community import MINUTE, Delays, Moderator, Room
from ...core.errors import UnreachableError
from ...core.store import team
from ..access import rights_of, room_is_private
from ..cards.case import clip
from .arguments import first_word, whole_number
from .changes import change_policy
from .declaration import Call, Command, action
from .duty import CHOICES, open_choices
from .invitation import invite
from .roster import colleagues, duties, place_on_team, remove_from_team

MOST_PEOPLE = 20
LONGEST_DELAY = 24 * 60
DELAYS = tuple(field.name for field in fields(Delays))


async def manage_team(call: Call) -> Reply:
    verb, rest = first_word(call.args)
    if picked := call.invocation.picks.get("person"):
        return await _person(call, Person(picked.id, picked.name), verb)
    match verb:
        case "person":
            user_id, choice = first_word(rest)
            person = (await colleagues(call)).get(user_id)
            return await _person(call, person, choice) if person else await _panel(call)
        case "invite":
            return await invite(call)
        case "delay":
            return await _set_delay(call, rest)
        case "group":
            return await _set_group(call, rest)
    return await _panel(call)


async def _panel(call: Call) -> Reply:
    words, community = call.words, call.community
    moderators = await call.desk.store.read(team.members, community.id)
    minutes = {name: getattr(community.policy.delays, name) / MINUTE for name in DELAYS}
    by_link = call.platform.start_link("") is not None
    body = lines(
        words.spans("team.heading", community=community.title),
        *(
            words.spans("general.pair", name=clip(one.person.name, 40), value=Span(duties(words, one)))
            for one in moderators[: 2 * MOST_PEOPLE]
        ),
        GAP,
        words.spans("team.delays", **minutes),
        GAP,
        words.spans(
            ("team.group.in_use" if community.policy.room else "team.group.offer")
            if by_link
            else "team.pick_instead"
        ),
    )
    people = list((await colleagues(call)).values())[:MOST_PEOPLE]
    buttons = [Button(clip(one.name, 30), action("team", community, f"person {one.id}")) for one in people]
    extra = ((call.button("team.button.invite", "team", "invite"),),) if by_link else ()
    return Reply((Card(body, (*rows(buttons, 2 if len(buttons) <= 8 else 5), *extra)),), replace=True)


async def _person(call: Call, person: Person, choice: str) -> Reply:
    words, community, room = call.words, call.community, call.community.policy.room
    rights = await rights_of(call.desk, community, person)
    if choice == "remove":
        await remove_from_team(call, person)
        return await _panel(call)
    if rights < Rights.MEMBER:
        return words.toast("team.not_a_member")
    place = await call.desk.store.read(team.find, community, person.id)
    if choice in CHOICES or place is None:
        # Where a role makes a moderator, losing the role must be enough to end it.
        appointed = (
            {"appointed": True} if rights is Rights.MEMBER and not (room and room.moderator_role) else {}
        )
        joins = choice in CHOICES or rights is Rights.MEMBER
        place = (
            await place_on_team(call, person, **CHOICES.get(choice, {}), **appointed)
            if joins
            else Moderator(person, on_duty=False)
        )
    buttons = [
        call.button(f"team.button.{name}", "team", f"person {person.id} {name}")
        for name in (*open_choices(place), "remove")
    ]
    layout = rows([*buttons, call.button("general.back", "team")], 2)
    card = words.card("general.pair", *layout, name=clip(person.name), value=Span(duties(words, place)))
    return Reply((card,), replace=True)


async def _set_delay(call: Call, args: str) -> Reply:
    name, rest = first_word(args)
    minutes = whole_number(rest)
    if name not in DELAYS or not minutes or minutes > LONGEST_DELAY:
        return call.words.reply("team.delay_usage", longest=LONGEST_DELAY)
    community = await change_policy(
        call,
        "delay",
        f"{name} {minutes}",
        lambda old: replace(old, delays=replace(old.delays, **{name: minutes * MINUTE})),
    )
    return await _panel(call.about(community))


async def _set_group(call: Call, args: str) -> Reply:
    words, community, chat = call.words, call.community, call.invocation.chat
    if call.platform.start_link("") is None:
        return words.reply("team.group.by_setup")
    room = None
    if first_word(args)[0] != "off":
        if chat is None or chat == community.chat:
            return words.reply("team.group.offer")
        room = Room(chat)
        try:
            if not await room_is_private(call.desk, community, room):
                return words.reply("team.group.exposed")
        except UnreachableError:
            return words.reply("setup.room_unreachable")
    detail = call.invocation.chat_title if room else "off"
    return await _panel(
        call.about(await change_policy(call, "group", detail, lambda old: replace(old, room=room)))
    )


TEAM = Command(
    "team",
    Rights.ADMIN,
    manage_team,
    options=(
        Option("person", OptionKind.PERSON),
        Option("choice", suggestions=(*CHOICES, "remove", "delay urgent 5", "delay risk 30")),
    ),
    roams=True,
)
