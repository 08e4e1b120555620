"""Many feeds on one site, some of them troublesome, with posts planted in them."""

import gzip
from dataclasses import dataclass, field

from .site import Answer, article, item, redirect, rss

PLANTED = "I want to kill myself. I really don't want to be alive anymore"
CHATTER = (
    "Finally got the sourdough to rise, the trick was a warmer shelf",
    "今天去公园走了走，桂花都开了，很香",
    "Has anyone tried the new patch yet? The maps load much faster",
    "周末打算去图书馆把论文的第三章写完",
)
KINDS = (
    "plain",
    "slow",
    "broken",
    "redirected",
    "oversized",
    "forbidden",
    "summaries",
    "failing",
    "gbk",
    "echo",
)

_OVERSIZED = Answer(gzip.compress(b" " * 11_000_000), headers={"Content-Encoding": "gzip"})


@dataclass
class Crowd:
    # Each feed's address, with its kind.
    feeds: dict = field(default_factory=dict)
    # The links of the planted posts that a well-mannered crawler can read.
    planted: set = field(default_factory=set)


def serve_crowd(site, count, posts_each, delay):
    crowd = Crowd()
    site.serve("/robots.txt", "User-agent: *\nDisallow: /*/forbidden$\n")
    for number in range(count):
        kind = KINDS[number % len(KINDS)]
        # An echo carries the planted post of the plain feed before it, under a tracking link.
        origin = number - 9 if kind == "echo" else number
        link = f"{site.url}/{origin}/planted"
        posts = [
            item(CHATTER[at % len(CHATTER)], f"{site.url}/{number}/{at}", f"writer {number}")
            for at in range(posts_each - 1)
        ]
        if kind == "summaries":
            site.serve(f"/{number}/planted", article(PLANTED))
            posts.append(item("The bus was late again…", link, f"writer {number}", "Tuesday"))
        else:
            posts.append(item(PLANTED, link + "?utm_source=echo" * (kind == "echo"), f"writer {origin}"))
        body = rss(*posts, title=f"Feed {number}")
        page = {
            "slow": Answer(body, delay=delay),
            "broken": "<html><body>This blog has moved",
            "redirected": redirect(site.serve(f"/{number}/moved", body)),
            "oversized": _OVERSIZED,
            "failing": Answer(status=500),
            "gbk": body.encode("gbk"),
        }.get(kind, body)
        crowd.feeds[site.serve(f"/{number}/{kind}", page)] = kind
        if kind not in ("broken", "oversized", "forbidden", "failing"):
            crowd.planted.add(link)
    return crowd
