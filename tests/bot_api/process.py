"""The real `nightlight run`, against the loopback server."""

import os
import subprocess
import sys
from pathlib import Path

from .waiting import wait_for

PROGRAM = Path(sys.executable).with_name("nightlight")
_AHEAD = """
import time
now, time.time = time.time, lambda: now() + {}
from nightlight.bot.cli import main
main()
"""


class BotProcess:
    """A context manager that can be killed and started again. Processes in one folder share data and key."""

    def __init__(self, server, folder, *, name="bot", **settings):
        self.server, self.folder, self.data = server, folder, folder / "data"
        self.log_file = folder / f"{name}.log"
        self.settings = {
            "telegram_token": server.token,
            "telegram_api_url": server.url,
            "data_dir": self.data,
        }
        # The encoder would be fetched from the model hub, and parallel tests would share one port.
        self.settings |= {"encoder": "false", "health_port": 0} | settings
        self.process = None

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.kill()
        print(self.log)

    @property
    def log(self):
        return self.log_file.read_text()

    def start(self, *, wait=True, ahead=0):
        """Start it, with its clock `ahead` by some seconds, and wait until it polls or stands by."""
        program = [sys.executable, "-c", _AHEAD.format(ahead)] if ahead else [PROGRAM]
        environment = {
            name: value for name, value in os.environ.items() if not name.startswith("NIGHTLIGHT_")
        }
        environment |= {f"NIGHTLIGHT_{name.upper()}": str(value) for name, value in self.settings.items()}
        environment |= {"NIGHTLIGHT_KEY_FILE": str(self.folder / "config" / "key"), "NO_PROXY": "127.0.0.1"}
        with self.log_file.open("a") as log:
            seen = len(self.log)
            self.process = subprocess.Popen(
                [*program, "run"], cwd=self.folder, env=environment, stdout=log, stderr=log
            )
        if wait:
            wait_for(lambda: self._is_up(self.log[seen:]), 90)
        return self

    def stop(self):
        """SIGTERM. Returns the exit code."""
        self.process.terminate()
        return self.process.wait(30)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def _is_up(self, log):
        assert self.process.poll() is None, self.log
        return "Polling Telegram" in log or "Standing by" in log


def set_up(server, group, admin):
    """Have an admin start the bot and send /setup, and wait for all the answers. Returns the notice."""
    admin.started = True
    before = len(server.inbox(admin))
    server.say(group, admin, "/setup")
    wait_for(lambda: any(sent.keyboard for sent in server.inbox(admin)[before:]))
    return server.inbox(group)[-1]
