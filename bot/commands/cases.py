"""/cases and /stats: what is open, and how the week went."""

from ...core.card import Card, lines, rows
from ...core.cases.case import Case
from ...core.chat import Reply, Rights
from ...core.command import Option
from ...core.store import reports
from ..cards.case import case_card, open_button, view_case
from ..cards.digest import case_lines
from ..cards.weekly import weekly_card
from .arguments import first_word, whole_number
from .declaration import Call, Command
from .lookup import on_case

PAGE = 15


async def list_cases(call: Call) -> Reply:
    word, rest = first_word(call.args)
    if whole_number(word) is not None:
        return await open_case(call)
    words, community = call.words, call.community
    skip = min(whole_number(rest) or 0, 2**31)
    page, total = await call.desk.store.read(reports.open_cases, community, call.user.id, PAGE, skip)
    if not total:
        return Reply(
            (
                Card(
                    lines(
                        words.spans("reports.none_open", community=community.title),
                        words.spans("reports.not_safe"),
                    )
                ),
            )
        )
    body = lines(
        words.spans("reports.open", count=total, community=community.title),
        *case_lines(words, community, page),
    )
    more = ((call.button("general.more", "cases", f"after {skip + PAGE}"),),) if skip + PAGE < total else ()
    return Reply(
        (Card(body, (*rows((open_button(community, case) for case in page), 5), *more)),), replace=True
    )


@on_case()
async def open_case(call: Call, case: Case, _: str) -> Reply:
    view = await call.desk.store.read(view_case, call.community.id, case.id)
    return (
        Reply((case_card(call.community, view),), case=view.case)
        if view
        else call.words.toast("casework.not_found")
    )


async def show_stats(call: Call) -> Reply:
    return Reply((await weekly_card(call.desk, call.community, call.user.id),))


CASES = (
    Command("cases", Rights.MODERATOR, list_cases, options=(Option("case"),)),
    Command("case", Rights.MODERATOR, open_case, listed=False, metered=False),
    Command("stats", Rights.MODERATOR, show_stats),
)
