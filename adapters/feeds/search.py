"""Keywords in, whole posts out: every engine at once, then every page."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field

from ...core.errors import ConfigError, InputError, LimitError
from .engines import Engine, engines_of
from .pages import read_in_full
from .posts import PublicPost
from .problems import FetchError, Problem
from .services import Outside, Service

MAX_KEYWORDS = 10
MAX_KEYWORD_LENGTH = 100
HITS = 30

# A host with many hits and a long Crawl-delay must not hold the search for ever.
_PAGE_SECONDS = 90


@dataclass
class Search:
    """A search as it stands."""

    # By the post's id, each with the engine that found it.
    hits: dict[str, tuple[str, PublicPost]] = field(default_factory=dict)
    failures: dict[str, Problem] = field(default_factory=dict)
    answered: set[str] = field(default_factory=set)
    steps: int = 0
    steps_done: int = 0

    @property
    def summaries_only(self) -> int:
        return sum(post.partial for _, post in self.hits.values())


def check_keywords(keywords: Sequence[str]) -> list[str]:
    words = list(dict.fromkeys(" ".join(word.split()) for word in keywords if any(map(str.isalnum, word))))
    if not words:
        raise InputError("give at least one keyword")
    if len(words) > MAX_KEYWORDS or max(map(len, words)) > MAX_KEYWORD_LENGTH:
        raise LimitError(f"a search takes up to {MAX_KEYWORDS} keywords of {MAX_KEYWORD_LENGTH} characters")
    return words


async def search(outside: Outside, keywords: Sequence[str], state: Search, limit: int = HITS) -> None:
    """Fills `state` as it goes. `limit` is for each keyword on each engine."""
    keywords, engines = check_keywords(keywords), engines_of(outside)
    if not engines:
        raise ConfigError(
            "no search engine is set. "
            "Set NIGHTLIGHT_SEARXNG_URL, NIGHTLIGHT_RSSHUB_URL or NIGHTLIGHT_MASTODON_URL"
        )
    met: set[str] = set()

    async def ask(name: str, engine: Engine, service: Service, keyword: str) -> None:
        mine: set[str] = set()
        try:
            async for page in engine(outside.web, service, keyword):
                state.answered.add(name)
                new = [post for post in page if post.id not in mine][: limit - len(mine)]
                mine.update(post.id for post in new)
                for post in new:
                    keep(name, post)
                if not new or len(mine) >= limit:
                    break
        except FetchError as error:
            state.failures[name] = error.problem
        state.steps_done += 1

    def keep(name: str, post: PublicPost) -> None:
        if not post.partial or post.id not in met:
            met.add(post.id)
            state.hits[post.id] = name, post
            if post.partial:
                state.steps += 1
                tasks.create_task(download(name, post))

    async def download(name: str, post: PublicPost) -> None:
        try:
            async with asyncio.timeout(_PAGE_SECONDS):
                whole = await read_in_full(outside.web, post)
        except FetchError, TimeoutError:
            whole = post
        if state.hits[post.id][1] is post:  # No other engine has given the whole post meanwhile.
            if whole and whole.text:
                state.hits[post.id] = name, whole
            else:
                del state.hits[post.id]
        state.steps_done += 1

    state.steps = len(keywords) * len(engines)
    async with asyncio.TaskGroup() as tasks:
        for keyword in keywords:
            for name, (engine, service) in engines.items():
                tasks.create_task(ask(name, engine, service, keyword))
