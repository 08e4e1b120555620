"""/setup: from an admin's first command to a community that is being screened."""

import secrets
from dataclasses import replace

from ...core.card import GAP, Button, Card, lines
from ...core.chat import Address, Reply, Rights
from ...core.command import Option, OptionKind
from ...core.community import Community, Policy, Room
from ...core.errors import UnreachableError
from ...core.ports import Trouble
from ...core.store import communities, outbox, team
from ...core.store.transaction import Transaction
from ..jobs.reports import start_reporting
from ..notice import post_notice
from ..wording import language_of
from .changes import record
from .declaration import Call, Command, Scope, action
from .preview import expectation
from .tour import first_question


async def set_up(call: Call) -> Reply:
    invocation, words = call.invocation, call.words
    # A button or a Start link names the chat; what is typed in a chat is about that chat.
    chat = call.args if invocation.pressed or invocation.name == "start" else invocation.chat
    if not chat:
        return words.reply("setup.in_the_group")
    known = await call.desk.store.read(communities.find_by_chat_or_room, invocation.platform, chat)
    if known and known.chat != chat:
        return words.reply("setup.is_a_room")
    link = call.platform.start_link(f"setup_{chat}")
    by_link = link and Reply(
        public=words.card("setup.start_me", (Button(words.text("setup.start"), url=link),))
    )
    if call.user.anonymous and by_link:
        return by_link
    try:
        rights = await call.platform.rights(chat, known and known.policy.room, call.user.id)
    except UnreachableError:
        rights = Rights.OUTSIDER
    if call.user.anonymous or rights < Rights.ADMIN:
        return words.toast("general.refused_admin")
    title = await call.platform.title(chat) or chat
    if by_link and invocation.chat is not None:
        try:
            greeting = words.card("setup.starting", community=title)
            await call.platform.send(Address(call.user.id), greeting, secrets.token_hex(12))
        except UnreachableError:
            return by_link
    troubles = await call.platform.diagnose(chat)
    if blinding := [trouble for trouble in troubles if trouble.blinds]:
        return _stopped(call, chat, f"trouble.{blinding[0]}")
    policy = known.policy if known and known.is_set_up else _first_policy(call)
    return await _prepare(call, chat, title, policy, Trouble.CANNOT_READ in troubles)


def _first_policy(call: Call) -> Policy:
    return Policy(call.platform.default_coverage, language_of(call.invocation.locale) or "en")


async def _prepare(call: Call, chat: str, title: str, policy: Policy, partly_blind: bool) -> Reply:
    invocation, platform, store = call.invocation, call.platform, call.desk.store
    try:
        room = await platform.prepare_room(chat, policy.room, invocation.picks)
    except UnreachableError:
        return _stopped(call, chat, f"trouble.{Trouble.CANNOT_MANAGE}")
    try:
        if room and room != policy.room and not await platform.room_is_private(chat, room, ()):
            return _stopped(call, chat, "setup.room_exposed")
    except UnreachableError:
        return _stopped(call, chat, "setup.room_unreachable")
    picked = invocation.picks.get("notice")
    wanted = picked.id if picked else policy.notice_channel or next(iter(invocation.channels), None)
    try:
        policy = replace(policy, room=room, notice_channel=await platform.public_channel(chat, wanted))
        community = await store.write(_enrol, call, chat, title, policy)
        community = await post_notice(
            call.desk, community, secrets.token_hex(12), anew=community.coverage is None
        )
    except UnreachableError:
        return _stopped(call, chat, f"trouble.{Trouble.CANNOT_POST}")
    await _give_roles(call, community, room)
    call = call.about(community)
    question = await first_question(call)
    done = call.words.spans("setup.done_in_room" if room else "setup.done", community=title)
    warning = (GAP, call.words.spans(f"trouble.{Trouble.CANNOT_READ}", detail="")) if partly_blind else ()
    return Reply((Card(lines(done, *warning, GAP, expectation(call))), question))


def _enrol(tx: Transaction, call: Call, chat: str, title: str, policy: Policy) -> Community:
    found = communities.ensure(tx, call.invocation.platform, chat, title, policy)
    community = communities.change(
        tx, found.id, lambda old: replace(old, title=title, policy=policy, removed_at=None)
    )
    team.place(tx, community, call.user, on_duty=True, reachable=True)
    record(tx, call.about(community), "setup")
    outbox.hasten_alerts(tx, community.id, call.now)
    if community.announced is None:
        start_reporting(tx, community, call.now)
    return community


async def _give_roles(call: Call, community: Community, room: Room | None) -> None:
    if room is None:
        return
    try:
        # The whole team, since a role may have just been replaced or made again.
        for place in await call.desk.store.read(team.members, community.id):
            await call.platform.assign_roles(community.chat, room, place.person.id, place)
    except UnreachableError:
        await call.desk.report(community, Trouble.CANNOT_MANAGE)


def _stopped(call: Call, chat: str, why: str) -> Reply:
    body = lines(call.words.spans("setup.stopped"), call.words.spans(why, detail=""))
    return Reply((Card(body, ((Button(call.words.text("setup.retry"), action("setup", None, chat)),),)),))


SETUP = Command(
    "setup",
    Rights.ADMIN,
    set_up,
    Scope.ANYWHERE,
    options=(
        Option("channel", OptionKind.CHANNEL),
        Option("duty", OptionKind.ROLE),
        Option("backup", OptionKind.ROLE),
        Option("notice", OptionKind.CHANNEL),
    ),
)
