"""`nightlight demo`: a community in the terminal, on the real core and a database that is thrown away."""

import asyncio
import io
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from pydantic import SecretStr

from ..adapters.console.platform import ConsolePlatform
from ..adapters.console.screen import Screen
from ..core.assessment import MAX_TEXT_LENGTH, Level
from ..core.chat import Person, Rights
from ..core.community import MINUTE
from ..core.store.keys import OperatorKey
from .commands.arguments import first_word, whole_number
from .service import Service
from .settings import Settings

ROLES = {"member": Rights.MEMBER, "moderator": Rights.MODERATOR, "admin": Rights.ADMIN}
LONGEST_WAIT = 366 * 24 * 60
GUIDE = """\
You are a member here. The moderator is on duty, and the admin is the backup.
  any text        post it, such as: I don't want to be alive anymore
                  or: 我真的不想活了
  a number        press that button
  /cases, /help   send a command, as whoever it is meant for
  :admin ...      do any of these as :member, :moderator or :admin
  :dm TEXT        write to the bot in private
  :wait 31        let 31 minutes pass
  :quit           leave; nothing is kept"""


def run_demo(settings: Settings) -> None:
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    with tempfile.TemporaryDirectory(prefix="nightlight-demo-") as folder, asyncio.Runner() as runner:
        throwaway = {
            "data_dir": Path(folder),
            "database_url": None,
            "key": SecretStr(OperatorKey.generate().text),
        }
        demo = Demo(settings.model_copy(update=throwaway))
        try:
            runner.run(demo.begin())
            with suppress(EOFError, KeyboardInterrupt):
                while (line := demo.read_line()) not in (":quit", ":q"):
                    runner.run(demo.take(line))
        finally:
            runner.run(demo.service.stop())


class Demo:
    def __init__(self, settings: Settings) -> None:
        self._skipped = 0.0
        self._screen = Screen(settings.data_dir)
        self.service = Service.open(settings, clock=lambda: time.time() + self._skipped)
        people = {role: (Person(role, role.capitalize()), rights) for role, rights in ROLES.items()}
        self._platform = ConsolePlatform(self.service, self.service.desk.clock, people)
        self.service.attach(self._platform)

    async def begin(self) -> None:
        for role, name, args in (
            ("admin", "setup", ""),
            ("moderator", "duty", "on"),
            ("admin", "duty", "backup"),
            ("admin", "duty", "off"),
        ):
            await self._platform.command(role, name, args)
        self._screen.draw(next(one for one in self._platform.shown.values() if not one.to.private))
        self._platform.on_show = self._screen.draw
        if self.service.desk.detector.encoder_problem and self.service.desk.settings.encoder:
            self._screen.note(
                f"Running without the sentence encoder. {self.service.desk.detector.encoder_problem}"
            )
        self._screen.console.print(GUIDE, markup=False)

    def read_line(self) -> str:
        line = input("\n> ").strip().removeprefix("\ufeff")
        if not sys.stdin.isatty():
            self._screen.note(line[:200])
        return line

    async def take(self, line: str) -> None:
        await self.service.settle(jobs=True)
        word, rest = first_word(line)
        role = word[1:] if word[:1] == ":" and word[1:] in ROLES else None
        if role:
            line = rest
            word, rest = first_word(line)
        number = whole_number(line)
        if len(line) > MAX_TEXT_LENGTH:
            self._screen.note(f"A text is limited to {MAX_TEXT_LENGTH:,} characters.")
        elif number and number <= len(self._screen.buttons):
            on, action = self._screen.buttons[number - 1]
            await self._platform.press(role or (on.to.id if on.to.private else "member"), on, action)
        elif word == ":dm":
            await self._platform.command(role or "member", "message", rest)
        elif word == ":wait" and (minutes := whole_number(rest)) and minutes <= LONGEST_WAIT:
            self._skipped += minutes * MINUTE
        elif word in (":help", ":wait"):
            self._screen.console.print(GUIDE, markup=False)
        elif word.startswith("/"):
            await self._command(role, word[1:], rest)
        elif line:
            await self._post(role or "member", line)
        await self.service.settle(jobs=True)

    async def _command(self, role: str | None, name: str, args: str) -> None:
        needed = {entry.name: entry.rights for entry in self.service.menu}
        if name in needed:
            await self._platform.command(role or needed[name].name.lower(), name, args)
        else:
            self._screen.note("The commands are: " + " ".join(f"/{known}" for known in needed))

    async def _post(self, role: str, text: str) -> None:
        screening = await self.service.screen([self._platform.message(role, text)])
        level = screening.findings[0].assessment.level if screening.findings else None
        if level is None:
            self._screen.note("Posted, and not read.")
        elif level is Level.NONE:
            self._screen.note("Posted. No alert, and nothing stored.")
        else:
            fate = "It went into a case" if screening.filed else "It was only counted"
            self._screen.note(f"Posted, and read as {level}. {fate}; the community sees no reply.")
