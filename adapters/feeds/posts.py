"""A public post, whichever kind of feed or engine gave it."""

import re
from dataclasses import dataclass
from datetime import datetime
from hashlib import blake2b

_TRACKING = re.compile(r"(utm_\w+|fbclid|gclid|spm|ref|ref_src|share_\w+)(=|$)")
_LINK_PARTS = re.compile(r"\w+://(?:www\.)?([^/?#]*)([^?#]*)\??([^#]*)(.*)", re.IGNORECASE | re.DOTALL)


@dataclass(frozen=True, slots=True)
class PublicPost:
    # The same for one post in any feed.
    id: str
    text: str
    link: str | None = None
    time: datetime | None = None
    author: str | None = None
    # Tells authors apart within one site, and never joins them across sites.
    author_id: str | None = None
    # Someone else passed these words on.
    repost: bool = False
    # The text may be only a summary of the page at `link`.
    partial: bool = False
    # It was already there when its feed was first read.
    from_first_fetch: bool = False

    @property
    def fingerprint(self) -> str:
        """Its first half stays when the post is edited, and its second half changes."""
        return " ".join(blake2b(part.encode(), digest_size=6).hexdigest() for part in (self.id, self.text))


def link_id(link: str) -> str:
    """A link without what differs between two feeds that carry the same post."""
    parts = _LINK_PARTS.match(link)
    if not parts:
        return link
    host, path, query, fragment = parts.groups()
    kept = "&".join(sorted(pair for pair in query.split("&") if not _TRACKING.match(pair)))
    return f"{host.lower()}{path.rstrip('/')}{kept and '?'}{kept}{fragment}"


def site_of(link: str) -> str:
    parts = _LINK_PARTS.match(link)
    return parts[1].lower() if parts else ""
