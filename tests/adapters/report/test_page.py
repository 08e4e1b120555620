import shutil
import stat
from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st
from nightlight.adapters.files import Row
from nightlight.adapters.report.findings import Findings, pieces
from nightlight.adapters.report.page import write_report
from nightlight.core import Assessment, Cue, Level, Post
from playwright.sync_api import sync_playwright

HOSTILE = '"></option></script><img src=x onerror=alert(1)><script>alert(1)</script>{{ 7*7 }}'


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    findings = Findings()
    for day, level, source, text, link in (
        (1, Level.DISTRESS, "chat.csv", "tired of it", None),
        (3, Level.URGENT, "blog", "tired of everything", "https://blog.example/1"),
        (3, Level.RISK, HOSTILE, f"tired {HOSTILE} {'x' * 500}", "javascript:alert(1)"),
        (4, Level.NONE, "chat.csv", "harmless words", None),
    ):
        post = Post(text, datetime.fromisoformat(f"2024-03-0{day}T02:30"), user=HOSTILE)
        findings.add(
            Row(post, None, source, link), Assessment(level, 0.7, cues=(Cue("distress", 0, 5, "tired"),))
        )
    findings.notes.append(HOSTILE)
    path = tmp_path_factory.mktemp("report") / "report.html"
    path.write_text("an older report")
    path.chmod(0o644)
    write_report(path, HOSTILE, findings, ", ".join)
    return path


def test_the_file_is_its_owners_alone_and_holds_only_findings(report):
    assert stat.S_IMODE(report.stat().st_mode) == 0o600
    assert list(report.parent.iterdir()) == [report]
    assert "holds personal data" in report.read_text("utf-8")
    assert "harmless words" not in report.read_text("utf-8")


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_a_reader_on_a_phone_opens_and_filters_the_findings(report):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page, events = browser.new_page(viewport={"width": 360, "height": 740}), []
        for event in "request", "dialog", "console", "pageerror":
            page.on(event, lambda what: events.append(getattr(what, "url", what)))
        page.goto(report.as_uri())

        def shown():
            return page.locator("#findings > li:not([hidden]) .level").all_text_contents()

        assert shown() == ["1. Urgent", "2. Risk", "3. Distress"]
        assert not page.get_by_text("of everything").is_visible()
        page.get_by_text("1. Urgent").click()
        assert page.locator("mark:visible").all_text_contents() == ["tired"]

        page.get_by_text("Show all words").click()
        assert HOSTILE in page.locator("blockquote").nth(1).text_content()
        assert page.locator("img").count() == 0
        assert [link.get_attribute("href") for link in page.locator("a").all()] == ["https://blog.example/1"]
        assert page.evaluate("document.documentElement.scrollWidth") == 360

        page.get_by_title("2024-03-03: 2").click()
        assert shown() == ["1. Urgent", "2. Risk"]
        page.get_by_label("Urgent").uncheck()
        assert shown() == ["2. Risk"]
        page.get_by_title("2024-03-03: 1").click()
        page.get_by_label("Source").select_option("chat.csv")
        assert shown() == ["3. Distress"]
        assert events == [report.as_uri()]


@given(st.text("ab 累\n", min_size=1), st.lists(st.tuples(st.integers(0, 30), st.integers(1, 8))))
def test_marking_cues_changes_no_word_however_they_overlap(text, spans):
    cues = [Cue("distress", start, start + length, "") for start, length in spans]
    assert "".join(words for words, _ in pieces(text, cues, len(text))) == text
