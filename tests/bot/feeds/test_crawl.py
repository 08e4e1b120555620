import asyncio
import threading

from nightlight.bot.feeds.crawl import start_crawls
from nightlight.bot.jobs.feeds import crawl_feeds
from nightlight.core.store import cases, communities, feeds

from tests.scenarios.console import ConsoleWorld
from tests.scenarios.world import DISTRESS, ORDINARY, RISK, URGENT
from tests.web.crowd import serve_crowd
from tests.web.site import Answer, article, item, rss, searxng


def found_links(world):
    with world.service.desk.store.reading() as tx:
        excerpts = (cases.excerpts(tx, case.id, 100) for case in cases.with_subject(tx, 1))
        return sorted(one.link.partition("?")[0] for many in excerpts for one in many if one.link)


def stored(world):
    with world.service.desk.store.reading() as tx:
        return feeds.listed(tx, 1)


async def follow(world, site, posts):
    await world.command("admin", "feeds", "add " + site.serve("/feed", lambda _: rss(*posts)))
    await world.wait(0)


async def test_a_troublesome_crowd_of_feeds_gives_each_post_once_across_a_restart(world, site):
    release = threading.Event()
    crowd, desk = serve_crowd(site, 20, 3, release), world.service.desk
    for address in crowd.feeds:
        await desk.store.write(feeds.add, 1, "feed", address, "A feed")

    await crawl_feeds(desk)
    while len(desk.outreach.crawls) > 2:
        await asyncio.sleep(0.01)
    assert len(found_links(world)) == len(crowd.planted) - 2, "only the two slow feeds are still out"
    await world.say("member", RISK)
    assert len(world.cards("admin")) == 1

    await world.restart()
    release.set()
    await world.wait(0)
    assert found_links(world) == sorted(crowd.planted)
    assert not any("forbidden" in visit.path for visit in site.visits)
    assert {feed.problem for feed in stored(world)} == {
        None,
        "not_a_feed",
        "too_big",
        "robots",
        "server_error",
    }

    site.visits.clear()
    await world.wait(30)
    assert found_links(world) == sorted(crowd.planted)
    assert sum(visit.status == 304 for visit in site.visits) == 16
    assert [visit.path for visit in site.visits if visit.status == 200] == []


async def test_only_a_fresh_urgent_post_alerts_and_only_those_who_read_feeds(world, site):
    posts = [
        item(URGENT, f"{site.url}/old/{n}", f"Old {n}", hours_ago=ago) for n, ago in enumerate((50, None))
    ]
    await follow(world, site, posts)
    assert world.cards("second") == []

    texts = {"Ann": URGENT, "Bo": RISK, "Cy": DISTRESS, "Di": ORDINARY}
    posts += [item(text, f"{site.url}/{name}", name) for name, text in texts.items()]
    await world.wait(12)
    [card] = world.cards("second")
    assert all(words in card.text for words in ("Urgent", "Ann", "Night notes", "public post"))
    assert world.cards("admin") == []

    await world.press("second", card, "Do not contact")
    posts.append(item(URGENT, f"{site.url}/again", "Ann"))
    await world.wait(24 * 60)
    assert len(world.cards("second")) == 1
    digest = world.inbox("second")[-1]
    assert len(digest.buttons) == 4
    assert digest.text.index("Urgent") < digest.text.index("Risk") < digest.text.index("Distress")


async def test_a_silenced_post_stays_out_of_a_search_whose_page_names_no_author(world, site):
    silenced, other = site.serve("/ann", article(URGENT)), site.serve("/bo", article(RISK))
    posts = [item(ORDINARY, f"{site.url}/first", "Di")]
    await follow(world, site, posts)
    posts.append(item(URGENT, silenced, "Ann"))
    await world.wait(12)
    await world.press("second", world.cards("second")[0], "Do not contact")

    site.serve("/search", searxng([(silenced, "A blog", "…"), (other, "A blog", "…")]))
    [card] = await world.command("admin", "search", "tired")
    assert "Risk" in card.text
    assert "Urgent" not in card.text


async def test_a_page_that_fails_for_now_is_downloaded_by_a_later_crawl(world, site):
    page = site.serve("/post", Answer(status=503))
    await follow(world, site, [item("The bus was late again…", page, "Ann", "Tuesday")])
    assert found_links(world) == []
    site.serve("/post", article(URGENT))
    await world.wait(12)
    await world.wait(12)
    assert found_links(world) == [page]
    assert len(site.asked("/post")) == 2


async def test_a_dead_feed_backs_off_is_reported_once_and_recovers(world, site):
    await follow(world, site, [])
    site.serve("/feed", Answer(status=404))
    site.visits.clear()
    for _ in range(24):
        await world.wait(10)
    assert 4 <= len(site.asked("/feed")) <= 5
    [letter] = [seen.text for seen in world.inbox("admin") if "cannot be read" in seen.text]
    assert "Night notes" in letter
    assert "nothing at that address" in letter

    site.serve("/feed", rss())
    await world.wait(7 * 60)
    assert stored(world)[0].failures == 0


async def test_retry_after_outlasts_a_restart(world, site):
    await follow(world, site, [])
    site.serve("/feed", Answer(status=503, headers={"Retry-After": 7200}))
    await world.wait(12)
    await world.restart()
    site.visits.clear()
    await world.wait(110)
    assert not site.asked("/feed")
    await world.wait(11)
    assert site.asked("/feed")


async def test_a_feed_that_a_dead_process_had_leased_is_taken_over(world, site):
    desk = world.service.desk
    await desk.store.write(feeds.add, 1, "feed", site.serve("/feed", rss()), "A feed")
    await desk.store.write(feeds.lease, [1], world.clock(), 10)
    assert await start_crawls(desk, [await desk.store.read(communities.get, 1)], early=True) == []
    await world.wait(1.1)
    assert len(site.asked("/feed")) == 1


async def test_two_processes_on_postgresql_crawl_each_feed_once(tmp_path, detector, site, postgres_url):
    worlds = [
        ConsoleWorld(tmp_path, detector, allowed_hosts=site.host, database_url=postgres_url) for _ in "ab"
    ]
    for world in worlds:
        await world.open()
    await worlds[0].command("admin", "setup")
    links = sorted(f"{site.url}/post/{number}" for number in range(12))
    for number, link in enumerate(links):
        address = site.serve(f"/{number}", rss(item(RISK, link)))
        await worlds[0].service.desk.store.write(feeds.add, 1, "feed", address, "A feed")

    await asyncio.gather(*(world.wait(0) for world in worlds))
    assert [len(site.asked(f"/{number}")) for number in range(12)] == [1] * 12
    assert found_links(worlds[1]) == links
    for world in worlds:
        await world.close()
