"""/settings: language, region, crisis lines, time zone, coverage, retention, digest hour and trial mode."""

from dataclasses import replace

from ...core.card import GAP, Card, lines, rows
from ...core.chat import Reply, Rights
from ...core.command import Option
from .arguments import first_word
from .declaration import Call, Command
from .questions import QUESTIONS


async def change_settings(call: Call) -> Reply:
    name, value = first_word(call.args)
    question = QUESTIONS.get(name)
    if question is None:
        return _panel(call, "settings.unknown" if name else None)
    if value and (changed := await question.answer(call, value)):
        return _panel(changed, "settings.saved")
    card = question.card(call, "settings", call.button("general.back", "settings"))
    if value:
        card = replace(card, body=lines(call.words.spans("settings.not_understood"), GAP, card.body))
    return Reply((card,), replace=True)


def _panel(call: Call, remark: str | None) -> Reply:
    words, policy = call.words, call.community.policy
    body = lines(
        words.spans(remark) if remark else (),
        words.spans("settings.heading", community=call.community.title),
        *(
            words.spans(
                "general.pair", name=words.spans(f"settings.{name}.title"), value=one.current(call, policy)
            )
            for name, one in QUESTIONS.items()
        ),
    )
    buttons = (call.button(f"settings.{name}.title", "settings", name) for name in QUESTIONS)
    return Reply((Card(body, rows(buttons, 2)),), replace=True)


SETTINGS = Command(
    "settings",
    Rights.ADMIN,
    change_settings,
    options=(Option("setting", suggestions=tuple(QUESTIONS)), Option("value")),
)
