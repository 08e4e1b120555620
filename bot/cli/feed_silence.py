"""The command line's Do not contact."""

import shlex
import time
from collections.abc import Collection
from pathlib import Path

from ...adapters.feeds.posts import link_id
from ...core.cases import casework, erasure
from ...core.cases.case import Case, Status
from ...core.cases.lifecycle import Closed
from ...core.chat import Person
from ...core.community import Community
from ...core.errors import InputError
from ...core.store import cases, members
from ...core.store.transaction import Transaction
from ..feeds.messages import AUTHOR_PREFIX
from ..feeds.silence import EXCERPTS_AN_AUTHOR, Found, silence, without_silenced
from ..settings import Settings, load_settings
from ..storage import url_of
from .feed_list import own_list
from .terminal import one_line, open_console


def silence_author(named: str) -> None:
    with own_list(load_settings()) as (store, community, _):
        with store.writing() as tx:
            now, (case, author) = time.time(), _case_of(tx, community, named)
            silence(tx, community, case)
            casework.act(tx, community, case.id, Closed(Status.RESOLVED), now)
            erasure.erase_expired(tx, community, now)
        store.scrub()
    console = open_console()
    console.print(one_line(f"Silenced {author.name} and erased their findings. Old reports still hold them."))
    console.print(one_line(f"To undo: nightlight feeds silence --undo {_handle(author)}"))


def unsilence_author(handle: str) -> None:
    with own_list(load_settings()) as (store, community, _), store.writing() as tx:
        if not members.preference(tx, community, AUTHOR_PREFIX + handle).opted_out:
            raise InputError(f"{handle} is not silenced. Give the site and the name, as in blog.example/NAME")
        members.choose(tx, community, AUTHOR_PREFIX + handle, opted_out=False)
    open_console().print(one_line(f"New posts by {handle} will be read."))


def drop_silenced(settings: Settings, hits: Collection[Found]) -> Collection[Found]:
    """A search alone makes no database and no key."""
    if not settings.database_url and not Path(url_of(settings).database or "").exists():
        return hits
    with own_list(settings) as (store, community, _), store.reading() as tx:
        return without_silenced(tx, community, hits)


def _case_of(tx: Transaction, community: Community, named: str) -> tuple[Case, Person]:
    def links(case_id: int) -> list[str]:
        return [link_id(kept.link) for kept in cases.excerpts(tx, case_id, EXCERPTS_AN_AUTHOR) if kept.link]

    fits = [
        (case, author)
        for case in cases.with_subject(tx, community.id)
        if (author := case.subject)
        and (named == author.name or AUTHOR_PREFIX + named == author.id or link_id(named) in links(case.id))
    ]
    if not fits:
        raise InputError(f"no finding of the last 14 days has the author or link {named}")
    if len(fits) > 1:
        handles = ", ".join(_handle(author) for _, author in fits[:10])
        raise InputError(one_line(f"{named} could be {len(fits)} authors. Give one, such as: {handles}"))
    return fits[0]


def _handle(author: Person) -> str:
    return shlex.quote(author.id.removeprefix(AUTHOR_PREFIX))
