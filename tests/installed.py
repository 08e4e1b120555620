"""Has an installed Nightlight do its job. `.ci/check-wheel` runs this in an empty folder."""

import importlib
import json
import pkgutil
import subprocess
import sys
from pathlib import Path

from tests.bot_api import BotApiServer, wait_for
from tests.bot_api.process import PROGRAM, BotProcess, set_up
from tests.scenarios.world import RISK, RISK_ZH

CHECKOUT = Path(__file__).parent.parent


def run(*arguments, typed=""):
    return subprocess.run(
        [PROGRAM, *arguments], input=typed, stdout=subprocess.PIPE, text=True, check=True
    ).stdout


def check_files(name):
    package = importlib.import_module(f"nightlight.{name}")
    folder = Path(package.__path__[0])
    assert folder.is_relative_to(sys.prefix), f"{folder} is not the installed copy"
    sources = (file for file in (CHECKOUT / name).rglob("*.*") if file.suffix not in (".pyc", ".md"))
    assert not (
        missing := [file for file in sources if not (folder / file.relative_to(CHECKOUT / name)).exists()]
    ), missing
    for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
        # Only Alembic can run the first, and the others need the `adapt` extra.
        if not module.name.endswith(("migrations.env", "train.adaptation", "train.shipped_adapter")):
            importlib.import_module(module.name)


def check_commands():
    assert json.loads(run("check", RISK_ZH, "--json"))["level"] in ("risk", "urgent")
    Path("posts.txt").write_text(RISK)
    run("scan", "posts.txt", "--html", "report.html")
    assert "myself" in Path("report.html").read_text()
    assert "case #1" in run("demo", typed=f"{RISK}\n")


def check_bot():
    with BotApiServer() as server, BotProcess(server, Path.cwd()):
        admin = server.user("Ann")
        group = server.group("Garden", admins=[admin])
        set_up(server, group, admin)
        server.say(group, server.user("Zed"), RISK)
        wait_for(lambda: any("case #1" in sent.text for sent in server.inbox(admin)))


if __name__ == "__main__":
    for name in ("adapters", "bot", "core", "lexicons"):
        check_files(name)
    check_commands()
    check_bot()
    print("The installed copy checks, scans, runs the demo and alerts a Telegram admin.")
