"""/start: a first private message, or a link's payload."""

from dataclasses import replace

from ...core.chat import Reply, Rights
from .declaration import Call, Command, Scope
from .help import show_help
from .invitation import accept_invitation
from .setup import set_up


async def start(call: Call) -> Reply:
    purpose, _, rest = call.args.partition("_")
    passed_on = replace(call, invocation=replace(call.invocation, args=rest))
    if call.invocation.chat is None and rest:
        if purpose == "setup":
            return await set_up(passed_on)
        if purpose == "join":
            return await accept_invitation(passed_on)
    return await show_help(call)


START = Command("start", Rights.MEMBER, start, Scope.ANYWHERE, listed=False)
