import io
import json
import sys
from pathlib import Path

import pytest
from nightlight.adapters.report import findings

from tests.scenarios.world import DISTRESS, ORDINARY, RISK, RISK_ZH, URGENT

TEXTS = [ORDINARY, DISTRESS, RISK, URGENT, RISK_ZH]


def save(name, text):
    Path(name).write_text(text, "utf-8")
    return name


def test_findings_are_ranked_and_json_keeps_every_message_in_order(nightlight):
    files = save("one.txt", "\n".join(TEXTS[:3])), save("two.txt", "\n".join(TEXTS[3:]))
    out = nightlight("scan", *files).out
    assert out.index("1. urgent") < out.index("two.txt:1") < out.index("2. risk") < out.index("4. distress")
    assert "Read 5: 1 urgent, 2 risk, 1 distress" in out
    assert ORDINARY not in out

    lines = [
        json.loads(line) for line in nightlight("scan", *files, "--json", "--rules-only").out.splitlines()
    ]
    assert [line["text"] for line in lines] == TEXTS
    assert [line["level"] for line in lines] == ["none", "distress", "risk", "urgent", "risk"]


def test_only_the_gravest_are_kept_and_the_rest_are_counted(nightlight, monkeypatch):
    monkeypatch.setattr(findings, "MAX_FINDINGS", 2)
    out = nightlight(
        "scan", save("a.txt", "\n".join([DISTRESS] * 5 + [URGENT])), "--top", 1, "--html", "a.html"
    ).out
    assert "1. urgent" in out
    assert "2. distress" not in out
    assert "gravest 2 of 6" in Path("a.html").read_text("utf-8")


def test_a_cue_at_the_end_of_a_long_post_is_what_is_shown(nightlight):
    out = nightlight("scan", save("a.txt", "We walked to the shop. " * 2000 + RISK), "--rules-only").out
    assert "kill myself]" in out
    assert len(out) < 1000


@pytest.mark.parametrize("options", [(), ("--json",)])
def test_nothing_in_a_post_acts_on_the_terminal(nightlight, options):
    tricks = "\x1b[2J\x1b]0;title\x07\x9b31m\r\x08\u202e\u2028[red]"
    row = {
        "text": f"{RISK}. {tricks}.",
        "user": tricks,
        "source": tricks,
        "link": f"https://x.example/{tricks}",
    }
    file = save("a.jsonl", json.dumps(row))
    for run in nightlight("scan", file, "--rules-only", *options), nightlight("check", row["text"], *options):
        assert "[red]" in run.out
        assert not set(run.out) & set("\x1b\x07\x9b\r\x08\u202e\u2028")
        assert not options or json.loads(run.out)["text"] == row["text"]


def test_a_broken_file_fails_the_scan_and_loses_nothing_else(nightlight):
    broken = save("a.jsonl", json.dumps({"text": RISK}) + '\n{"te')
    run = nightlight("scan", broken, save("b.txt", URGENT), save("c.txt", ""), "--html", "out.html")
    assert run.code == 1
    assert "1 urgent, 1 risk" in run.out
    for said in run.err, Path("out.html").read_text("utf-8"):
        assert "line 2 is not JSON" in said
        assert "c.txt holds no messages" in said


def test_a_table_can_be_piped_in(nightlight, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(f"user,text\nann,{RISK_ZH}".encode("gbk"))))
    assert "standard input:2 · ann" in nightlight("scan", "-").out


def test_mistakes_are_refused_before_any_work(nightlight):
    file = save("a.txt", RISK)
    assert "no such file" in nightlight("scan", file, "b.txt").err
    assert "is a folder" in nightlight("scan", ".").err
    assert "cannot write" in nightlight("scan", file, "--html", "nowhere/out.html").err
    assert "one of the files to read" in nightlight("scan", file, "--html", file).err
    assert Path(file).read_text() == RISK
