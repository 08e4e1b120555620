import json
import threading
from urllib.parse import quote

import pytest

from tests.scenarios.world import ORDINARY, RISK, RISK_ZH, URGENT
from tests.web.site import Answer, article, item, rss, searxng, status


@pytest.fixture
def engines(site, monkeypatch):
    for name in "SEARXNG", "RSSHUB", "MASTODON":
        monkeypatch.setenv(f"NIGHTLIGHT_{name}_URL", site.url)
    site.serve("/robots.txt", "User-agent: *\nDisallow: /search\nDisallow: /weibo\nDisallow: /closed")
    blog = site.serve("/blog", article(URGENT))
    hits = [
        (blog, "Tuesday", "The bus was late again…"),
        (f"{blog}?utm_source=x", "Tuesday", "The bus was late again…"),
        (site.serve("/closed", article(ORDINARY)), "Games", ORDINARY),
        (site.serve("/unlisted", article(RISK, '<meta name="robots" content="noindex">')), "Me", RISK),
    ]
    site.serve("/search", searxng(hits))
    site.serve(f"/weibo/keyword/{quote('累')}", rss(item(RISK_ZH, "https://weibo.com/1/A", "小林")))
    site.serve("/api/v2/search", {"statuses": []})
    site.serve(
        f"/api/v1/timelines/tag/{quote('累')}", [status(1, RISK), status(2, RISK, "bo", indexable=False)]
    )
    return site


def test_hits_from_every_engine_are_merged_downloaded_and_ranked(nightlight, engines):
    run = nightlight("search", "累", "--json")
    found = [json.loads(line) for line in run.out.splitlines()]
    assert sorted((one["source"], one["level"]) for one in found) == [
        ("Mastodon", "risk"),
        ("SearXNG", "none"),
        ("SearXNG", "urgent"),
        ("Weibo", "risk"),
    ]
    assert "A reader wrote" not in run.out
    assert "judged by their summary: 1" in run.err
    assert (len(engines.asked("/blog")), engines.asked("/closed")) == (1, [])
    assert "1. urgent" in nightlight("search", "累").out


def test_the_engines_are_asked_at_once(nightlight, engines):
    meeting = threading.Barrier(2, timeout=20)
    for path in "/search", "/api/v2/search":
        engines.serve(path, lambda _: (meeting.wait(), {"results": [], "statuses": []})[1])
    assert nightlight("search", "累").err == ""


def test_one_engine_failing_is_reported_and_spoils_nothing(nightlight, engines):
    engines.serve("/search", Answer(status=403))
    run = nightlight("search", "累")
    assert (run.code, "2 risk" in run.out) == (0, True)
    assert "SearXNG failed" in run.err
    assert "search.formats" in run.err


def test_when_every_engine_fails_there_is_no_result_to_trust(nightlight, engines):
    engines.pages.clear()
    run = nightlight("search", "!!g a&format=html")
    assert (run.code, run.out) == (1, "")
    assert engines.asked("/search")[0].query == {"q": "g a&format=html", "format": "json", "pageno": "1"}


def test_a_missing_or_mistyped_setting_is_named(nightlight, monkeypatch):
    assert "NIGHTLIGHT_SEARXNG_URL" in nightlight("search", "tired").err
    monkeypatch.setenv("NIGHTLIGHT_RSSHUB_URL", "rsshub:1200")
    assert "NIGHTLIGHT_RSSHUB_URL must look like" in nightlight("search", "tired").err
