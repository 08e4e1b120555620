"""Finding the case that a button or command names."""

from collections.abc import Awaitable, Callable

from ...core.cases.case import Case
from ...core.chat import Reply
from ...core.store import cases
from .arguments import first_word, whole_number
from .declaration import Call

type CaseCommand = Callable[[Call, Case, str], Awaitable[Reply]]


def on_case(
    *, open_only: bool = False, usage: str = "casework.not_found"
) -> Callable[[CaseCommand], Callable[[Call], Awaitable[Reply]]]:
    """Hands a command its case and the rest of its arguments. To its subject, a case does not exist."""

    def decorate(command: CaseCommand) -> Callable[[Call], Awaitable[Reply]]:
        async def run(call: Call) -> Reply:
            word, rest = first_word(call.args)
            number = whole_number(word)
            if number is None:
                return call.words.toast(usage)
            case = await call.desk.store.read(cases.get, call.community.id, number)
            if case is None or case.subject is None or case.is_about(call.user.id):
                return call.words.toast("casework.not_found")
            if open_only and case.closed:
                return call.words.toast("casework.already_closed")
            return await command(call, case, rest)

        return run

    return decorate
