"""Mastodon's statuses, from authors who let their posts be searched."""

import re
from typing import Any

from ..dates import parse_time
from ..links import web_link
from ..markup import plain, titled, words_in_html
from .posts import PublicPost, link_id, site_of
from .problems import FetchError, Problem

PAGE_SIZE = 40

_OPT_OUT = re.compile(r"#(nobots?|noindex|nosearch|noarchive)\b", re.IGNORECASE)


def read_statuses(statuses: Any) -> list[PublicPost]:
    try:
        if not isinstance(statuses, list) or not all("id" in status for status in statuses):
            raise TypeError
        return [post for status in statuses if (post := _post(status))]
    except KeyError, TypeError, AttributeError:
        raise FetchError(Problem.NOT_A_FEED) from None


def _post(wrapper: dict[str, Any]) -> PublicPost | None:
    status = wrapper.get("reblog") or wrapper
    account = status["account"]
    if status.get("visibility", "public") != "public" or not _may_be_searched(account):
        return None
    link = web_link(status.get("url")) or web_link(status.get("uri"))
    text = titled(plain(status.get("spoiler_text")), words_in_html(plain(status.get("content"))))
    name = plain(account.get("acct"))
    post = PublicPost(
        id=link_id(link or plain(status["id"])),
        text=text,
        link=link,
        time=parse_time(status.get("created_at")),
        author=f"@{name}",
        author_id=link_id(plain(account.get("url"))) or f"{site_of(link or '')}/{name}",
        repost=status is not wrapper,
    )
    return post if text else None


def _may_be_searched(account: dict[str, Any]) -> bool:
    """Servers before Mastodon 4.2 have no `indexable`, so there only an opt-out counts."""
    refused = account.get("noindex") or account.get("indexable") is False
    return not refused and not _OPT_OUT.search(words_in_html(plain(account.get("note"))))
