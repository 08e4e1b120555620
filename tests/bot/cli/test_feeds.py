import json
from pathlib import Path

from nightlight.bot.settings import load_settings
from nightlight.bot.storage import open_store
from nightlight.core.store.schema import cases
from sqlalchemy import update

from tests.scenarios.world import ORDINARY, RISK, RISK_ZH
from tests.web.site import Answer, item, rss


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
