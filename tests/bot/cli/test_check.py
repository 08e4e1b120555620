import json
import subprocess
import sys

from tests.scenarios.world import ORDINARY, RISK, RISK_ZH


def test_a_text_is_assessed_with_its_cues_marked(nightlight):
    run = nightlight("check", *RISK.split())
    assert run.out.startswith("risk")
    assert "kill myself]" in run.out


def test_json_gives_each_cue_its_span(nightlight):
    found = json.loads(nightlight("check", RISK_ZH, "--json").out)
    assert (found["text"], found["level"]) == (RISK_ZH, "risk")
    assert 0.5 <= found["score"] <= 1
    assert found["cues"]
    assert all(RISK_ZH[cue["start"] : cue["end"]] == cue["text"] for cue in found["cues"])


def test_no_signs_is_never_called_safe(nightlight):
    out = nightlight("check", ORDINARY).out
    assert "no signs found" in out
    assert "misses some" in out
    assert "safe" not in out.lower()


def test_an_empty_or_endless_text_is_refused(nightlight):
    assert "no text" in nightlight("check", " ").err
    assert "200,000" in nightlight("check", "a" * 200_001).err


def test_piped_text_is_read_under_an_ascii_locale(monkeypatch):
    for name, value in {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}.items():
        monkeypatch.setenv(name, value)
    command = [sys.executable, "-c", "from nightlight.bot.cli import main; main()", "check", "-", "--json"]
    out = subprocess.run(
        [*command, "--rules-only"], input=RISK_ZH.encode(), capture_output=True, check=True
    ).stdout
    assert json.loads(out)["text"] == RISK_ZH
