"""/duty: a moderator says when and for what they can be woken."""

from ...core.card import Card, Span, lines, rows
from ...core.chat import Reply, Rights
from ...core.command import Option
from ...core.community import Moderator
from ...core.store import team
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
    moderators = await call.desk.store.read(team.members, call.community.id)
    mine = next(
        (one for one in moderators if one.person.id == call.user.id), Moderator(call.user, on_duty=False)
    )
    uncovered = call.community.policy.room is None and not any(
        one.on_duty and one.reachable for one in moderators
    )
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
