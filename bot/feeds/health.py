"""A feed's state in words."""

from ...core.card import Span
from ...core.store.feeds import Feed
from ..cards.case import clip
from ..wording import Wording

TITLE_LENGTH = 40


def feed_line(words: Wording, feed: Feed, timezone: str | None) -> tuple[Span, ...]:
    if feed.paused:
        health = words.text("feeds.health.paused")
    elif feed.problem:
        why = words.text(f"feeds.problem.{feed.problem}")
        health = words.text("feeds.health.failing", failures=feed.failures, why=why)
    elif feed.read_at is None:
        health = words.text("feeds.health.new")
    else:
        time = words.moment(feed.read_at, timezone)
        health = words.text("feeds.health.working", time=time, posts=feed.posts, found=feed.found)
    return words.spans(
        "feeds.line", number=feed.id, title=clip(feed.title, TITLE_LENGTH), health=Span(health)
    )
