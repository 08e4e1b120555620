"""What a moderator does to a case: claim, resolve, false alarm, hand over, note, do not contact."""

from collections.abc import Awaitable, Callable

from ...core.card import Button, rows
from ...core.cases.case import Case, Note, Status
from ...core.cases.casework import act
from ...core.cases.lifecycle import Attended, Claimed, Closed, Event, HandedOver
from ...core.chat import Origin, Reply, Rights
from ...core.command import Option
from ...core.store import audit, cases
from ...core.store.transaction import Transaction
from ..access import rights_of
from ..cards.case import clip
from ..feeds.silence import silence
from .changes import record
from .declaration import Call, Command, action
from .guidance import guidance_card
from .lookup import on_case
from .roster import colleagues

NOTE_LENGTH = 1000
MOST_COLLEAGUES = 14


async def apply(
    call: Call, case: Case, event: Event, deed: str, also: Callable[[Transaction], object] | None = None
) -> Case:
    """Apply an event and log it, unless another moderator has closed or claimed the case first."""

    def write(tx: Transaction) -> Case:
        after = act(tx, call.community, case.id, event, call.now) or case
        mine = after.moderator is not None and after.moderator.id == call.user.id
        if after.subject and (mine or not isinstance(event, Claimed | Closed)):
            record(tx, call, deed, case_id=case.id)
            if also:
                also(tx)
        return after

    return await call.desk.store.write(write)


@on_case(open_only=True)
async def claim(call: Call, case: Case, _: str) -> Reply:
    guided = await call.desk.store.read(_already_guided, case, call.user.id)
    after = await apply(call, case, Claimed(call.user), "claimed")
    if after.closed or after.moderator is None:
        return call.words.toast("casework.already_closed")
    if after.moderator.id != call.user.id:
        return call.words.toast("casework.already_claimed", name=clip(after.moderator.name))
    if guided:
        return call.words.toast("casework.still_yours")
    return Reply(
        (guidance_card(call, after, call.community.policy),), toast=call.words.text("casework.claimed")
    )


def _already_guided(tx: Transaction, case: Case, user_id: str) -> bool:
    """Whether this is the holder, who has claimed since the last alert and so has the guidance for it."""
    return case.moderator is not None and any(
        deed.action == "claimed" and deed.by.id == user_id and deed.at >= (case.alerted_at or 0)
        for deed in audit.on_case(tx, case.id)
    )


def _closing(status: Status) -> Callable[[Call], Awaitable[Reply]]:
    @on_case(open_only=True)
    async def close(call: Call, case: Case, _: str) -> Reply:
        after = await apply(call, case, Closed(status, call.user), status)
        return call.words.toast(f"casework.{status if after.status is status else 'already_closed'}")

    return close


@on_case(open_only=True)
async def hand_over(call: Call, case: Case, choice: str) -> Reply:
    words = call.words
    others = {key: person for key, person in (await colleagues(call)).items() if not case.is_about(key)}
    if not choice:
        holder = case.moderator and case.moderator.id
        choices = [
            Button(clip(person.name, 30), action("handover", call.community, f"{case.id} {person.id}"))
            for person in others.values()
            if person.id != holder
        ]
        release = call.button("casework.release", "handover", f"{case.id} duty")
        return words.reply(
            "casework.hand_to", *rows([*choices[:MOST_COLLEAGUES], release], 3), number=case.id
        )
    to = others.get(choice)
    if choice != "duty" and (to is None or await rights_of(call.desk, call.community, to) < Rights.MODERATOR):
        return words.toast("casework.not_a_moderator")
    await apply(call, case, HandedOver(to), "handed_over")
    return Reply((words.card("casework.handed_over", number=case.id),), replace=True)


@on_case(usage="casework.note_usage")
async def write_note(call: Call, case: Case, text: str) -> Reply:
    if not 0 < len(text) <= NOTE_LENGTH:
        return call.words.reply("casework.note_usage")
    note = Note(call.user, text, call.now)
    await apply(call, case, Attended(call.user), "noted", lambda tx: cases.add_note(tx, case.id, note))
    return call.words.reply("casework.noted", number=case.id)


@on_case(open_only=True)
async def do_not_contact(call: Call, case: Case, _: str) -> Reply:
    if case.subject is None or case.origin is not Origin.FEED:
        return call.words.toast("general.expired")

    closed = Closed(Status.RESOLVED, call.user)
    await apply(call, case, closed, "silenced", lambda tx: silence(tx, call.community, case))
    return call.words.toast("casework.silenced")


def _button(name: str, run: Callable[[Call], Awaitable[Reply]]) -> Command:
    return Command(name, Rights.MODERATOR, run, listed=False, metered=False)


CASEWORK = (
    _button("claim", claim),
    _button("resolve", _closing(Status.RESOLVED)),
    _button("falsealarm", _closing(Status.FALSE_ALARM)),
    _button("handover", hand_over),
    _button("nocontact", do_not_contact),
    Command("note", Rights.MODERATOR, write_note, options=(Option("case"), Option("text"))),
)
