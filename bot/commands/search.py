"""/search: keywords in, a ranked list of public posts out. Only Show reveals a post's words."""

import asyncio
import re
import secrets
from dataclasses import replace

from ...adapters.feeds.engines import engines_of
from ...adapters.feeds.search import MAX_KEYWORD_LENGTH, MAX_KEYWORDS, check_keywords
from ...adapters.report.findings import pieces
from ...core.card import Card, Span, Style, lines, rows
from ...core.chat import Reply, Rights
from ...core.command import Option
from ...core.errors import ConfigError, InputError
from ...core.store import audit
from ..cards.case import MOST_REASONS, clip, hidden_name
from ..feeds.messages import author_of
from ..feeds.searches import Hit, Inquiry
from .arguments import whole_number
from .declaration import Call, Command

PAGE = 5
AT_ONCE = 2
# A slower search answers with its progress, and a button that looks again.
PATIENCE_SECONDS = 8.0

_KEPT = 10
_SHOWN_LENGTH = 1200


async def start_search(call: Call) -> Reply:
    words, searches = call.words, call.desk.outreach.searches
    try:
        if not engines_of(call.desk.outreach.outside):
            return words.reply("search.no_engine")
        keywords = check_keywords(re.split(r"[,，、;；\n]", call.args))
    except ConfigError:
        return words.reply("feeds.problem.settings")
    except InputError:
        return words.reply("search.usage", most=MAX_KEYWORDS, length=MAX_KEYWORD_LENGTH)
    ours = [token for token, one in searches.items() if one.community_id == call.community.id]
    if sum(not searches[token].task.done() for token in ours) >= AT_ONCE:
        return words.reply("search.busy", count=AT_ONCE)
    for token in ours[:-_KEPT]:
        searches.pop(token).task.cancel()
    token = secrets.token_hex(8)
    inquiry = searches[token] = Inquiry(call.desk, call.community, keywords)
    await _record(call, "searched", clip(", ".join(keywords)))
    return await _page(call, token, inquiry, 0)


async def look_again(call: Call) -> Reply:
    """The buttons: "<token> page 2" and "<token> show 7"."""
    token, verb, number = [*call.args.split(), "", "", ""][:3]
    inquiry, place = call.desk.outreach.searches.get(token), whole_number(number) or 0
    if inquiry is None or inquiry.community_id != call.community.id:
        return call.words.toast("general.expired")
    if verb == "show" and inquiry.task.done() and place < len(inquiry.task.result()):
        return await _show(call, place + 1, inquiry.task.result()[place])
    return replace(await _page(call, token, inquiry, place), replace=True)


async def _page(call: Call, token: str, inquiry: Inquiry, page: int) -> Reply:
    words, state = call.words, inquiry.state
    await asyncio.wait([inquiry.task], timeout=1 if call.invocation.pressed else PATIENCE_SECONDS)
    if not inquiry.task.done():
        again = (call.button("search.check", "searched", f"{token} page 0"),)
        return words.reply(
            "search.running", again, posts=len(state.hits), done=state.steps_done, steps=state.steps
        )
    hits = inquiry.task.result()
    shown = list(enumerate(hits))[page * PAGE :][:PAGE]
    outcome = words.spans("search.found" if hits else "search.nothing", flagged=len(hits), read=inquiry.read)
    body = lines(
        outcome if state.answered else (),
        *(_line(call, place + 1, hit) for place, hit in shown),
        *(
            words.spans(
                "search.engine_failed", engine=engine, why=Span(words.text(f"feeds.problem.{problem}"))
            )
            for engine, problem in state.failures.items()
        ),
        words.spans("search.summaries_only", count=state.summaries_only) if state.summaries_only else (),
    )
    show = (call.button("search.show", "searched", f"{token} show {at}", number=at + 1) for at, _ in shown)
    turns = (("feeds.previous", page - 1), ("feeds.next", page + 1))
    turn = (
        call.button(label, "searched", f"{token} page {to}")
        for label, to in turns
        if 0 <= to * PAGE < len(hits)
    )
    return Reply((Card(body, rows(show, PAGE) + rows(turn, 2)),))


def _line(call: Call, number: int, hit: Hit) -> tuple[Span, ...]:
    words, (engine, post, found) = call.words, hit
    reasons = [words.text(f"case.reason.{reason}") for reason in found.reasons[:MOST_REASONS]]
    reasons += [words.text("search.reposted")] if post.repost else []
    level = Span(words.text(f"case.level.{found.level}"))
    return words.spans(
        "search.line", number=number, level=level, reasons=Span(words.listing(reasons)), engine=engine
    )


async def _show(call: Call, number: int, hit: Hit) -> Reply:
    _, post, found = hit
    await _record(call, "viewed_hit", str(number))
    text = "".join(words for words, _ in pieces(post.text, found.cues, _SHOWN_LENGTH))
    body = lines(
        _line(call, number, hit),
        call.words.spans("case.who", name=hidden_name(author_of(post))),
        (Span(text, Style.QUOTE, foreign=True),),
        (Span(call.words.text("case.link"), link=post.link),) if post.link else (),
    )
    return Reply((Card(body),), secret=True)


async def _record(call: Call, action: str, detail: str) -> None:
    await call.desk.store.write(
        audit.record, call.community.id, audit.Deed(call.user, action, call.now, detail)
    )


SEARCH = (
    Command("search", Rights.MODERATOR, start_search, options=(Option("keywords"),)),
    Command("searched", Rights.MODERATOR, look_again, listed=False),
)
