import pytest
from nightlight.adapters.feeds.addresses import find_source
from nightlight.adapters.feeds.kinds import Bookmark, Kind, read_news
from nightlight.adapters.feeds.problems import FetchError, Problem

from tests.web.site import Answer, item, rss, status, timeline


def texts(news):
    return [post.text for post in news.posts]


async def test_only_new_and_edited_posts_are_news(site, outside):
    def feed(*posts):
        body = rss(*(item(text, f"{site.url}/{text[0]}") for text in posts))
        return site.serve("/feed", Answer(body, headers={"Last-Modified": "Thu, 14 Mar 2024 02:30:00 GMT"}))

    first = await read_news(outside, Kind.FEED, feed("apples", "bread"), Bookmark())
    again = await read_news(outside, Kind.FEED, f"{site.url}/feed", first.bookmark)
    assert (texts(first), texts(again)) == (["apples", "bread"], [])
    assert site.visits[-1].status == 304
    assert site.visits[-1].headers["If-Modified-Since"] == "Thu, 14 Mar 2024 02:30:00 GMT"

    later = await read_news(outside, Kind.FEED, feed("cheese", "apples, edited", "bread"), again.bookmark)
    assert texts(later) == ["cheese", "apples, edited"]


async def test_a_long_feed_is_not_forgotten_while_it_stays_unchanged(site, outside):
    posts = [item(str(n), f"{site.url}/{n}") for n in range(600)]
    address, bookmark = site.serve("/feed", lambda _: rss(*posts)), Bookmark()
    for _ in range(2):
        bookmark = (await read_news(outside, Kind.FEED, address, bookmark)).bookmark
    posts.append(item("new", f"{site.url}/new"))
    assert texts(await read_news(outside, Kind.FEED, address, bookmark)) == ["new"]


async def test_a_feed_whose_counters_change_is_not_taken_to_be_dropping_posts(site, outside):
    address = site.serve("/feed", lambda _: rss(item(f"{len(site.visits)} views", f"{site.url}/1")))
    first = await read_news(outside, Kind.FEED, address, Bookmark())
    again = await read_news(outside, Kind.FEED, address, first.bookmark)
    assert (len(again.posts), again.unfinished) == (1, False)


async def test_a_paged_feed_is_followed_back_to_a_known_post_over_several_crawls(site, outside):
    newest = 3

    def page(visit):
        top = int(visit.query.get("from", newest))
        items = [{"id": n, "content_text": str(n)} for n in (top, top - 1)]
        return {"version": "https://jsonfeed.org/version/1", "items": items, "next_url": f"?from={top - 2}"}

    address = site.serve("/feed", page)
    news = await read_news(outside, Kind.FEED, address, Bookmark())
    assert texts(news) == ["3", "2"]

    newest = 60
    part = await read_news(outside, Kind.FEED, address, news.bookmark)
    rest = await read_news(outside, Kind.FEED, address, part.bookmark)
    assert (part.unfinished, rest.unfinished) == (True, False)
    assert texts(part) + texts(rest) == [str(n) for n in range(60, 3, -1)]


async def test_mastodon_is_paged_without_gaps_and_only_willing_authors_are_read(site, outside):
    statuses = [status(9, "before")]
    address = site.serve("/api/v1/timelines/public", timeline(statuses))
    first = await read_news(outside, Kind.MASTODON, address, Bookmark())

    statuses += [status(n, "unwilling", indexable=False) for n in range(10, 55)]
    statuses += [status(n, str(n)) for n in range(55, 150)]
    statuses += [
        status(150, "unwilling", noindex=True),
        status(151, "unwilling", note='<p><a href="/tags/nobot">#<span>NoBot</span></a></p>'),
        status(152, "unwilling") | {"visibility": "unlisted"},
        status(153, "") | {"reblog": status(1, "unwilling", indexable=False)},
        status(154, "") | {"reblog": status(2, "boosted", user="bo") | {"spoiler_text": "CW"}},
    ]
    news = await read_news(outside, Kind.MASTODON, address, first.bookmark)
    assert sorted(texts(news)) == sorted([*map(str, range(55, 150)), "CW\nboosted"])
    assert [post.author for post in news.posts if post.repost] == ["@bo"]


async def test_what_people_type_finds_its_feed(site, outside):
    feed = site.serve("/posts.xml", rss(item("words")))
    site.serve("/blog", '<html><head><link rel="alternate" type="application/rss+xml" href="posts.xml">')
    site.serve("/tags/cats", site.pages["/blog"].replace("posts", "/posts"))
    site.serve("/", "<html><body>No link to a feed")
    usual = site.serve("/rss.xml", rss())
    tag = site.serve("/api/v1/timelines/tag/vent", [])
    public = site.serve("/api/v1/timelines/public", [])
    site.serve("/hub/weibo/user/42", rss())
    expected = {
        f" <{feed}> ": (Kind.FEED, feed),
        f"{site.url}/blog": (Kind.FEED, feed),
        f"{site.url}/tags/cats": (Kind.FEED, feed),
        site.url: (Kind.FEED, usual),
        "＃Vent": (Kind.MASTODON, tag),
        f"{site.url}/tags/vent.rss": (Kind.MASTODON, tag),
        f"{site.url}/public/local": (Kind.MASTODON, f"{public}?local=true"),
        "微博：累 /了": (Kind.RSSHUB, "/weibo/keyword/%E7%B4%AF%20%2F%E4%BA%86"),
        "rsshub://weibo/user/42": (Kind.RSSHUB, "/weibo/user/42"),
        "https://weibo.com/u/42": (Kind.RSSHUB, "/weibo/user/42"),
        f"{site.url}/hub/weibo/user/42?key=sesame": (Kind.RSSHUB, "/weibo/user/42"),
    }
    for typed, source in expected.items():
        found = await find_source(outside, typed)
        assert (found.kind, found.address) == source, typed
    assert {visit.query["key"] for visit in site.asked("/hub/weibo/user/42")} == {"sesame"}


@pytest.mark.parametrize(
    "typed", ["", "ftp://blog.example/feed", "javascript:alert(1)", "http://", "weibo:.."]
)
async def test_what_is_no_address_is_refused(outside, typed):
    with pytest.raises(FetchError) as raised:
        await find_source(outside, typed)
    assert raised.value.problem is Problem.BAD_ADDRESS


async def test_a_sites_posts_are_preferred_to_its_comments(site, outside):
    feeds = [site.serve(path, rss()) for path in ("/comments/feed", "/posts")]
    head = "".join(f'<link type="application/rss+xml" href="{feed}">' for feed in feeds)
    assert (await find_source(outside, site.serve("/", f"<html><head>{head}"))).address == feeds[1]
