"""Authors who are not to be contacted."""

from collections.abc import Collection

from ...adapters.feeds.posts import PublicPost, link_id
from ...core.cases.case import Case
from ...core.community import Community
from ...core.store import cases, members
from ...core.store.transaction import Transaction
from .messages import AUTHOR_PREFIX, author_of

EXCERPTS_AN_AUTHOR = 100

# A search's hit: the engine that found it, and the post.
type Found = tuple[str, PublicPost]


def silence(tx: Transaction, community: Community, case: Case) -> None:
    """Their posts are silenced by link too, because a search may find one on a page that names no author."""
    posts = cases.excerpts(tx, case.id, EXCERPTS_AN_AUTHOR)
    marks = {AUTHOR_PREFIX + link_id(post.link) for post in posts if post.link and not post.borrowed}
    for mark in marks | ({case.subject.id} if case.subject else set()):
        members.choose(tx, community, mark, opted_out=True)


def without_silenced(tx: Transaction, community: Community, hits: Collection[Found]) -> list[Found]:
    marks = [{author_of(post).id, AUTHOR_PREFIX + post.id} for _, post in hits]
    chosen = members.preferences_of(tx, community.platform, set().union(*marks))
    silenced = {mark for (at, mark), choice in chosen.items() if at == community.id and choice.opted_out}
    return [hit for hit, own in zip(hits, marks, strict=True) if silenced.isdisjoint(own)]
