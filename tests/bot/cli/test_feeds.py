import json
from pathlib import Path

from nightlight.bot.settings import load_settings
from nightlight.bot.storage import open_store
from nightlight.core.store.schema import cases
from sqlalchemy import update

from tests.scenarios.world import ORDINARY, RISK, RISK_ZH
from tests.web.site import Answer, article, item, rss, searxng, status


def test_feeds_are_added_crawled_paused_and_removed(nightlight, site):
    posts = [item(RISK, f"{site.url}/1", "Ann"), item(ORDINARY, f"{site.url}/2", "Bo")]
    first, second = site.serve("/a", lambda _: rss(*posts)), site.serve("/b", rss(*posts, title="Echo"))
    assert "No feeds are listed" in nightlight("feeds", "crawl").err
    run = nightlight("feeds", "add", first, second, first, f"{site.url}/missing")
    assert (run.code, run.out.count("Added"), run.out.count("Already listed")) == (1, 2, 1)
    assert "nothing at that address" in run.err

    lines = map(json.loads, nightlight("feeds", "crawl", "--json").out.splitlines())
    assert sorted((line["user"], line["level"]) for line in lines) == [("Ann", "risk"), ("Bo", "none")]
    assert "nothing new" in nightlight("feeds", "crawl").out

    site.serve("/b", Answer(status=500))
    posts.append(item(RISK_ZH, f"{site.url}/3", "小林"))
    run = nightlight("feeds", "crawl")
    assert (run.code, "Read 1: 0 urgent, 1 risk" in run.out, "Echo · failing" in run.err) == (0, True, True)
    assert "3 posts so far" in nightlight("feeds", "list").out

    assert "Paused 2" in nightlight("feeds", "pause", 2).out
    assert nightlight("feeds", "crawl").err == ""
    assert "no feed has the number" in nightlight("feeds", "remove", 9).err
    nightlight("feeds", "remove", first, 2)
    assert "No feeds are listed" in nightlight("feeds", "list").out


def test_findings_stay_in_the_report_encrypted_until_they_expire(nightlight, site):
    nightlight("feeds", "add", site.serve("/diary", rss(item(RISK_ZH, f"{site.url}/1", "小林"))))
    for _ in range(2):
        nightlight("feeds", "crawl", "--html", "report.html")
        assert Path("report.html").read_text("utf-8").count("小林") == 1
    stored = b"".join(file.read_bytes() for file in Path("data").iterdir())
    assert not any(words.encode() in stored for words in ("小林", "不想活", "/diary"))

    store = open_store(load_settings())
    with store.writing() as tx:
        tx.execute(update(cases).values(active_at=0, due_at=0))
    store.close()
    nightlight("feeds", "crawl", "--html", "report.html")
    assert "小林" not in Path("report.html").read_text("utf-8")


def test_a_silenced_author_leaves_the_report_the_crawls_and_the_searches(nightlight, site, monkeypatch):
    statuses = [status(1, RISK, "ann"), status(2, RISK, "bo")]
    site.serve("/api/v1/timelines/tag/tired", lambda _: statuses)
    monkeypatch.setenv("NIGHTLIGHT_MASTODON_URL", site.url)
    assert "@ann" in nightlight("search", "tired").out
    assert not Path("data").exists()
    nightlight("feeds", "add", "#tired")
    nightlight("feeds", "crawl")

    assert "no finding" in nightlight("feeds", "silence", "@cy").err
    undo = nightlight("feeds", "silence", statuses[0]["url"]).out.split()[-4:]
    statuses.append(status(3, RISK_ZH, "ann"))
    nightlight("feeds", "crawl", "--html", "report.html")
    for shown in Path("report.html").read_text("utf-8"), nightlight("search", "tired").out:
        assert ("@ann" in shown, "@bo" in shown) == (False, True)

    assert nightlight(*undo).code == 0
    assert "@ann" in nightlight("search", "tired").out
    assert "is not silenced" in nightlight(*undo).err


def test_a_silenced_post_is_not_found_again_on_a_page_that_names_no_author(nightlight, site, monkeypatch):
    page = site.serve("/post", article(RISK))
    site.serve("/search", searxng([(page, "Tuesday", "…")]))
    monkeypatch.setenv("NIGHTLIGHT_SEARXNG_URL", site.url)
    nightlight("feeds", "add", site.serve("/feed", rss(item(RISK, page, "Ann"))))
    nightlight("feeds", "crawl")
    assert page in nightlight("search", "tired").out
    nightlight("feeds", "silence", "Ann")
    assert page not in nightlight("search", "tired").out


def test_namesakes_on_two_sites_are_silenced_one_at_a_time(nightlight, site):
    posts = (item(RISK, f"https://{host}.example/1", "Ann") for host in ("one", "two"))
    nightlight("feeds", "add", site.serve("/feed", rss(*posts)))
    nightlight("feeds", "crawl")
    assert "one.example/Ann, two.example/Ann" in nightlight("feeds", "silence", "Ann").err
    assert nightlight("feeds", "silence", "one.example/Ann").code == 0
    assert "--undo two.example/Ann" in nightlight("feeds", "silence", "Ann").out
