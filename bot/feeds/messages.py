"""A public post as the pipeline takes it."""

from datetime import UTC

from ...adapters.feeds.posts import PublicPost, site_of
from ...core.assessment import MAX_TEXT_LENGTH
from ...core.chat import Message, Origin, Person
from ...core.community import DAY, Community

AUTHOR_PREFIX = "feed:"

# An older post waits for the digest, however grave. On a first fetch so does an undated one.
_ALERTS_FOR = 7 * DAY
_ALERTS_FOR_AT_FIRST = DAY


def author_of(post: PublicPost) -> Person:
    """An unsigned post stands alone: one site's unsigned posts may be many people's."""
    name = post.author or site_of(post.link or "") or "?"
    return Person(AUTHOR_PREFIX + (post.author_id or post.id), name[:200], anonymous=True)


def message_of(community: Community, post: PublicPost, place: str, now: float) -> Message:
    written = post.time and min(now, post.time.replace(tzinfo=post.time.tzinfo or UTC).timestamp())
    if post.from_first_fetch:
        backlog = written is None or now - written > _ALERTS_FOR_AT_FIRST
    else:
        backlog = written is not None and now - written > _ALERTS_FOR
    text = post.text[:MAX_TEXT_LENGTH]
    return Message(
        community.platform,
        community.chat,
        post.id,
        author_of(post),
        "" if post.repost else text,
        written or now,
        place=place,
        link=post.link,
        borrowed=text if post.repost else "",
        origin=Origin.FEED,
        # The command line's list has nobody to alert.
        backlog=backlog or not community.is_set_up,
    )
