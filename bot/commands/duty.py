"""/duty: a moderator says when and for what they can be woken."""

from ...core.card import Card, Span, lines, rows
from ...core.chat import Reply, Rights
from ...core.command import Option
from ...core.community import Moderator
from ...core.store import team
from ..access import anyone_on_duty
from .arguments import plain
from .declaration import Call, Command
from .roster import duties, place_on_team, remove_from_team

CHOICES = {
    "on": {"on_duty": True},
    "off": {"on_duty": False},
    "backup": {"backup": True},
    "nobackup": {"backup": False},
    "feeds": {"feeds": True},
    "nofeeds": {"feeds": False},
}


async def set_duty(call: Call) -> Reply:
    words, choice = call.words, plain(call.args)
    if choice in CHOICES:
        await place_on_team(call, call.user, **CHOICES[choice])
    elif choice == "leave":
        await remove_from_team(call, call.user)
    mine = await call.desk.store.read(team.find, call.community, call.user.id)
    mine = mine or Moderator(call.user, on_duty=False)
    uncovered = not (mine.on_duty and mine.reachable) and not await anyone_on_duty(call.desk, call.community)
    body = lines(
        words.spans("team.duty.yours", community=call.community.title, duties=Span(duties(words, mine))),
        words.spans("team.duty.uncovered") if uncovered else (),
        words.spans("team.duty.usage") if choice not in ("", "leave", *CHOICES) else (),
    )
    buttons = (call.button(f"team.button.{name}", "duty", name) for name in open_choices(mine))
    return Reply((Card(body, rows(buttons, 2)),), replace=True)


def open_choices(moderator: Moderator) -> list[str]:
    """The choices that would change something."""
    return [
        name
        for name, fields in CHOICES.items()
        if any(getattr(moderator, field) != value for field, value in fields.items())
    ]


DUTY = Command(
    "duty", Rights.MODERATOR, set_duty, options=(Option("choice", suggestions=(*CHOICES, "leave")),)
)
