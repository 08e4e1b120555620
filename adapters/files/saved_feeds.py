"""A feed that someone saved. Nothing in it is downloaded."""

from collections.abc import Iterator

from ...core.errors import InputError, LimitError
from ..feeds.problems import FetchError
from ..feeds.syndication import parse_feed
from ..feeds.web import MAX_BYTES
from .row import Record
from .saved import SavedFile


def read_saved_feed(file: SavedFile) -> Iterator[Record]:
    if file.path.stat().st_size > MAX_BYTES:
        raise LimitError(f"a feed may be up to {MAX_BYTES // 1_000_000} MB. Split it")
    try:
        feed = parse_feed("".join(file.chunks()))
    except FetchError:
        raise InputError("it is no whole RSS, Atom or JSON feed. Save it again") from None
    for number, post in enumerate(feed.posts, 1):
        fields = {"text": post.text, "time": post.time, "repost": post.repost, "user": post.author}
        yield number, fields | {"source": feed.title, "link": post.link}
