import json
from contextlib import suppress
from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st
from nightlight.adapters.feeds.problems import FetchError
from nightlight.adapters.feeds.syndication import parse_feed

from tests.web.site import item, rss

ATOM = """<feed xmlns="http://www.w3.org/2005/Atom"><title>Notes</title><author><name>Ann</name></author>
<entry><id>tag:1</id><title>Tuesday</title><link href="/1"/><updated>2024-03-14T02:30:00+08:00</updated>
<content type="html">&lt;p>So &lt;b>tired&lt;/b>&lt;/p>&lt;script>x()&lt;/script>&lt;p>a &amp;lt; b</content>
</entry></feed>"""
JSON_FEED = {
    "version": "https://jsonfeed.org/version/1.1",
    "title": "Notes",
    "authors": [{"name": "Ann"}],
    "items": [
        {"id": 1, "url": "/1", "title": "Tuesday", "content_text": "So tired\na < b"}
        | {"date_published": "2024-03-14T02:30:00+08:00"}
    ],
}


@pytest.mark.parametrize("document", [ATOM, json.dumps(JSON_FEED)])
def test_atom_and_json_feed_give_the_same_post(document):
    feed = parse_feed(document, "https://blog.example/feed")
    [post] = feed.posts
    assert (feed.title, post.author, post.link) == ("Notes", "Ann", "https://blog.example/1")
    assert (post.text, post.partial) == ("Tuesday\nSo tired\na < b", False)
    assert post.time.isoformat() == "2024-03-14T02:30:00+08:00"


@pytest.mark.parametrize(
    ("spelled", "expected"),
    [
        ("Thu, Mar 14 2024 02:30:00 PM", datetime.fromisoformat("2024-03-14T14:30")),
        ("gio, 14 mar 2024 02:30:00 +0100", datetime.fromisoformat("2024-03-14T02:30+01:00")),
        ("Mon, 01 Jan 0001 00:00:00 +0000", None),
        ("yesterday", None),
    ],
)
def test_dates_as_feeds_spell_them(spelled, expected):
    assert (
        parse_feed(rss(f"<item><title>x</title><pubDate>{spelled}</pubDate></item>")).posts[0].time
        == expected
    )


def test_a_post_is_known_by_its_link_unless_its_neighbours_share_that():
    def ids(*links):
        return [
            post.id
            for post in parse_feed(rss(*(item(f"post {at}", to) for at, to in enumerate(links)))).posts
        ]

    assert ids("http://www.blog.example/1/?utm_source=a") == ids("https://blog.example/1")
    assert len(set(ids("https://blog.example/?p=1", "https://blog.example/?p=2"))) == 2
    assert len(set(ids("https://blog.example/", "https://blog.example/"))) == 2


def test_a_link_that_is_not_to_the_web_is_dropped():
    assert parse_feed(rss(item("words", "javascript:alert(1)"))).posts[0].link is None


def test_a_feed_cannot_define_entities():
    document = f'<!DOCTYPE rss [<!ENTITY a "{"ha" * 999}">]>' + rss(
        "<item><title>so &a; tired</title></item>"
    )
    assert len(parse_feed(document).posts[0].text) < 30


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ('<a href="/u">小林</a>:&ensp;今天好累', [("小林", "今天好累", False)]),
        (
            "转发微博<br><blockquote> - 转发 <a>@阿明</a>:&ensp;不想活了</blockquote>",
            [("阿明", "不想活了", True)],
        ),
        (
            "抱抱你//<a>@路人</a>:快报警<blockquote><a>@阿明</a>:&ensp;不想活了<br><small>原博：x</small></blockquote>",
            [("小林", "抱抱你", False), ("路人", "快报警", True), ("阿明", "不想活了", True)],
        ),
    ],
)
def test_weibo_words_belong_to_whoever_wrote_them(html, expected):
    feed = parse_feed(rss(item("", "https://weibo.com/1/A", "小林", "小林: 两段话混在一起", html=html)))
    assert [(post.author, post.text, post.repost) for post in feed.posts] == expected
    assert not any(post.partial for post in feed.posts)


@given(
    st.sampled_from([ATOM, json.dumps(JSON_FEED)]),
    st.integers(0, 300),
    st.integers(0, 30),
    st.text(max_size=8),
)
def test_a_damaged_feed_is_read_or_refused(document, at, cut, inserted):
    with suppress(FetchError):
        for post in parse_feed(
            document[:at] + inserted + document[at + cut :], "https://blog.example/"
        ).posts:
            assert post.fingerprint
            assert post.link is None or post.link.lower().startswith(("http://", "https://"))
