"""Where a feed gives only a summary, the page behind it."""

import asyncio
from collections.abc import AsyncGenerator, Sequence
from dataclasses import dataclass, replace

from .pages import read_in_full
from .posts import PublicPost
from .problems import FetchError
from .web import Web

_PAGES_A_CRAWL = 50
_SECONDS_A_CRAWL = 300
_TRIES = 4
_MOST_OWED = 500


@dataclass(frozen=True)
class Owed:
    """A page that is still to be downloaded. Its post has no text, so it can be stored."""

    post: PublicPost
    tries: int = 0


class Summaries:
    """One crawl's. Whatever could not be downloaded for now is left in `owed`."""

    def __init__(self, web: Web, owed: Sequence[Owed]) -> None:
        self._web, self._earlier = web, owed
        self.owed: list[Owed] = []

    async def in_full(self, posts: Sequence[PublicPost]) -> AsyncGenerator[list[PublicPost]]:
        """The posts as they become ready: whole ones at once, and a summary if its page cannot be had."""
        wanted = [*(Owed(post) for post in posts if post.partial), *self._earlier]
        now, later = wanted[:_PAGES_A_CRAWL], wanted[_PAGES_A_CRAWL:]
        for one in later:
            self._owe(one.post, one.tries)
        yield [*(post for post in posts if not post.partial), *(one.post for one in later if one.post.text)]
        waiting = {asyncio.create_task(self._download(one)) for one in now}
        try:
            while waiting:
                done, waiting = await asyncio.wait(waiting, return_when=asyncio.FIRST_COMPLETED)
                yield [post for task in done if (post := task.result()).text]
        finally:
            for task in waiting:
                task.cancel()

    async def _download(self, one: Owed) -> PublicPost:
        try:
            async with asyncio.timeout(_SECONDS_A_CRAWL):
                return await read_in_full(self._web, one.post) or one.post
        except TimeoutError:  # Its turn at the host never came.
            self._owe(one.post, one.tries)
        except FetchError as error:
            if error.problem.may_pass:
                self._owe(one.post, one.tries + 1)
        return one.post

    def _owe(self, post: PublicPost, tries: int) -> None:
        if tries < _TRIES and len(self.owed) < _MOST_OWED:
            self.owed.append(Owed(replace(post, text=""), tries))
