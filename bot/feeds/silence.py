"""Authors who are not to be contacted."""

from collections.abc import Collection

from ...adapters.feeds.posts import PublicPost
from ...core.community import Community
from ...core.store import members
from ...core.store.transaction import Transaction
from .messages import author_of

# A search's hit: the engine that found it, and the post.
Found = tuple[str, PublicPost]


def without_silenced(tx: Transaction, community: Community, hits: Collection[Found]) -> list[Found]:
    chosen = members.preferences_of(tx, community.platform, [author_of(post).id for _, post in hits])
    silenced = {author for (at, author), choice in chosen.items() if at == community.id and choice.opted_out}
    return [hit for hit in hits if author_of(hit[1]).id not in silenced]
