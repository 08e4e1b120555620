import os
import subprocess
import sys
from pathlib import Path

from tests.scenarios.world import RISK

NIGHTLIGHT = Path(sys.executable).with_name("nightlight")


def test_piped_lines_lead_to_a_first_alert_and_leave_nothing_behind(tmp_path):
    lines = ["hello", f"{RISK} \x1b[31m", "4", ":wait 31", "5", ":member /cases", "/nonsense", "x" * 200_001]
    environment = os.environ | {
        "NIGHTLIGHT_DATA_DIR": str(tmp_path / "data"),
        "NIGHTLIGHT_KEY_FILE": str(tmp_path / "key"),
        "TMPDIR": str(tmp_path),
    }
    done = subprocess.run(
        [NIGHTLIGHT, "demo"], input="\n".join(lines), env=environment, capture_output=True, text=True
    )

    assert done.returncode == 0, done.stderr
    for expected in (
        "No alert",
        "Risk · case #1",
        "Nobody has claimed",
        "Claimed by Moderator",
        "Only this community's",
        "200,000",
    ):
        assert expected in done.stdout
    assert "\x1b" not in done.stdout
    assert list(tmp_path.iterdir()) == []


def test_run_without_a_token_names_the_fix():
    done = subprocess.run([NIGHTLIGHT, "run"], capture_output=True, text=True)
    assert done.returncode == 1
    assert "NIGHTLIGHT_TELEGRAM_TOKEN" in done.stderr
    assert "Traceback" not in done.stderr
