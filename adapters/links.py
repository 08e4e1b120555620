"""Which links may be shown to a person."""

import re

_WEB_LINK = re.compile(r"https?://[^\s\x00-\x1f\x7f-\x9f/\\?#][^\s\x00-\x1f\x7f-\x9f]{0,2000}", re.IGNORECASE)


def web_link(value: object) -> str | None:
    """The value if it is an http or https address: never `javascript:`, `file:` or `data:`."""
    link = value.strip().replace(" ", "%20") if isinstance(value, str) else ""
    return link if _WEB_LINK.fullmatch(link) else None
