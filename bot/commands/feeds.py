"""/feeds: the public feeds that a community reads."""

import asyncio
from dataclasses import replace

from ...adapters.feeds.addresses import find_source
from ...adapters.feeds.problems import FetchError, Problem
from ...core.card import GAP, Card, Span, lines
from ...core.chat import Reply, Rights
from ...core.command import Option
from ...core.errors import ConfigError, LimitError
from ...core.store import audit, feeds, team
from ...core.store.feeds import Feed
from ...core.store.transaction import Transaction
from ..cards.case import clip
from ..feeds.health import feed_line
from .arguments import first_word, whole_number
from .declaration import Call, Command

PAGE = 8
# Someone is waiting, and a host's Crawl-delay could keep them for minutes.
_FINDING_SECONDS = 45


async def run_feeds(call: Call) -> Reply:
    verb, rest = first_word(call.args)
    if verb in ("", "list"):
        return await _list(call, whole_number(rest) or 1)
    if verb in feeds.CHANGES:
        return await _change(call, verb, whole_number(rest))
    if verb == "add" and rest:
        return await _add(call, rest)
    return await _add(call, call.args) if verb.startswith("http") else call.words.reply("feeds.usage")


async def _list(call: Call, page: int) -> Reply:
    words, listed = call.words, await call.desk.store.read(feeds.listed, call.community.id)
    if not listed:
        return Reply((Card(lines(words.spans("feeds.none"), GAP, words.spans("feeds.usage"))),))
    listed.sort(key=lambda feed: not feed.failing)
    last = (len(listed) - 1) // PAGE + 1
    page = min(page, last)
    body = lines(
        words.spans("feeds.heading", count=len(listed), failing=sum(feed.failing for feed in listed)),
        *(
            feed_line(words, feed, call.community.policy.timezone)
            for feed in listed[(page - 1) * PAGE :][:PAGE]
        ),
        GAP,
        words.spans("feeds.usage"),
    )
    turns = (("feeds.previous", page - 1), ("feeds.next", page + 1))
    buttons = tuple(call.button(label, "feeds", f"list {to}") for label, to in turns if 1 <= to <= last)
    return Reply((Card(body, (buttons,) if buttons else ()),), replace=True)


async def _add(call: Call, typed: str) -> Reply:
    words, store = call.words, call.desk.store

    def save(tx: Transaction) -> tuple[Feed, bool]:
        feed, new = feeds.add(tx, call.community.id, source.kind, source.address, source.title)
        if new:
            _record(tx, call, "add", feed)
        return feed, new

    try:
        async with asyncio.timeout(_FINDING_SECONDS):
            source = await find_source(call.desk.outreach.outside, typed)
        feed, new = await store.write(save)
    except FetchError as error:
        return _not_added(call, error.problem)
    except TimeoutError:
        return _not_added(call, Problem.SLOW)
    except ConfigError:
        return _not_added(call, Problem.SETTINGS)
    except LimitError:
        return words.reply("feeds.too_many", limit=feeds.MAX_FEEDS)
    card = words.card("feeds.added" if new else "feeds.already", number=feed.id, title=clip(feed.title))
    if not any(one.feeds for one in await store.read(team.members, call.community.id)):
        card = replace(card, body=lines(card.body, GAP, words.spans("feeds.no_readers")))
    return Reply((card,))


def _not_added(call: Call, problem: Problem) -> Reply:
    return call.words.reply("feeds.not_added", why=Span(call.words.text(f"feeds.problem.{problem}")))


async def _change(call: Call, verb: str, number: int | None) -> Reply:
    def save(tx: Transaction) -> Feed | None:
        feed = next((one for one in feeds.listed(tx, call.community.id) if one.id == number), None)
        if feed:
            feeds.CHANGES[verb](tx, feed.id)
            _record(tx, call, verb, feed)
        return feed

    if feed := await call.desk.store.write(save):
        return call.words.reply(f"feeds.{verb}", number=feed.id, title=clip(feed.title))
    return call.words.reply("feeds.unknown")


def _record(tx: Transaction, call: Call, verb: str, feed: Feed) -> None:
    deed = audit.Deed(call.user, "feeds", call.now, f"{verb} {feed.id} ({clip(feed.title, 40)})")
    audit.record(tx, call.community.id, deed)


FEEDS = Command(
    "feeds",
    Rights.ADMIN,
    run_feeds,
    options=(Option("action", suggestions=("list", "add", *feeds.CHANGES)), Option("feed")),
)
