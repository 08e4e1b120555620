"""Weibo as RSSHub renders it: the author's comment, then the reposted words in a blockquote."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ..markup import parse_html, words_in
from .posts import PublicPost, site_of

_SITES = {"weibo.com", "m.weibo.cn", "weibo.cn"}
_QUOTED = re.compile(r"(?:-\s*转发\s*)?@([^\s:：]{1,40})[:：]\s*(.*)", re.DOTALL)
_CHAIN = re.compile(r"//\s?@([^\s:：]{1,40})\s?[:：]")
_NO_COMMENT = {"", "转发微博", "轉發微博", "转发", "repost"}


def is_weibo(link: str | None) -> bool:
    return site_of(link or "") in _SITES


def split_weibo(post: PublicPost, html: str) -> Iterator[PublicPost]:
    """The author's own words, then what they passed on, each under the name of whoever wrote it."""
    page = parse_html(html)
    quotes = [words_in(quote) for quote in page.xpath("//blockquote[not(ancestor::blockquote)]")]
    for quote in page.xpath("//blockquote"):
        quote.drop_tree()
    # Where RSSHub is asked to add readers' comments, they follow under this heading.
    comment = words_in(page).partition("\n热门评论\n")[0]
    own, *chain = _CHAIN.split(comment.removeprefix(f"{post.author}:"))
    if own.strip().lower() not in _NO_COMMENT:
        author_id = post.author and f"weibo.com/{post.author}"
        yield replace(post, text=own.strip(), author_id=author_id, partial=False)
    passed_on = list(zip(chain[::2], chain[1::2], strict=True))
    passed_on += [(match[1], match[2]) for match in map(_QUOTED.match, quotes[:1]) if match]
    for author, words in passed_on:
        text = words.partition("\n原博：")[0].strip()
        if text.lower() not in _NO_COMMENT:
            # Known by its words, so that a thousand reposts are one post.
            author_id = f"weibo.com/{author}"
            yield PublicPost(
                f"{author_id}\n{text}", text, post.link, post.time, author, author_id, repost=True
            )
