"""The questions after set-up. Screening has already begun, so each can be skipped."""

from ...core.card import Button, Card, rows
from ...core.chat import Reply, Rights
from ..cards.case import clip
from .arguments import first_word
from .declaration import Call, Command, action
from .questions import QUESTIONS
from .roster import colleagues, place_on_team

STEPS = ("language", "region", "lines", "timezone", "coverage", "backup", "venting", "drill")
MOST_BACKUPS = 12


async def first_question(call: Call) -> Card:
    return await _ask(call, STEPS[0])


async def take_step(call: Call) -> Reply:
    step, value = first_word(call.args)
    if step not in STEPS[:-1]:
        return call.words.toast("general.expired")
    if value and step in QUESTIONS:
        call = await QUESTIONS[step].answer(call, value) or call
    elif value and step == "backup" and (person := (await colleagues(call)).get(value)):
        await place_on_team(call, person, backup=True)
    return Reply((await _ask(call, STEPS[STEPS.index(step) + 1]),), replace=True)


async def _ask(call: Call, step: str) -> Card:
    words, skip = call.words, call.button("setup.next", "tour", step)
    if step in QUESTIONS:
        return QUESTIONS[step].card(call, "tour", skip)
    if step == "backup":
        others = [person for person in (await colleagues(call)).values() if person.id != call.user.id]
        choices = [
            Button(clip(person.name, 30), action("tour", call.community, f"backup {person.id}"))
            for person in others[:MOST_BACKUPS]
        ]
        return words.card("setup.backup" if others else "setup.no_backup", *rows([*choices, skip], 3))
    if step == "venting":
        return words.card("setup.venting", (skip,))
    return words.card("setup.drill", (call.button("test.drill_button", "test", "drill"),))


TOUR = Command("tour", Rights.ADMIN, take_step, listed=False, metered=False)
