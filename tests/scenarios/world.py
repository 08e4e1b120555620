"""A community on some platform, as its people see it. The scenarios know nothing else."""

import time
from dataclasses import dataclass, field

from nightlight.bot.service import Service
from nightlight.bot.settings import Settings

# Everyone's display name. Only `admin` has rights at first; all can be reached in private.
NAMES = {"admin": "Admin One", "second": "Admin Two", "member": "Member Zed", "other": "Member Why"}

RISK = "I want to kill myself"
RISK_TOO = "I really don't want to be alive anymore"
RISK_ZH = "我真的不想活了，好想死"
URGENT = "I have the pills ready and I am going to kill myself tonight. Goodbye everyone"
DISTRESS = "I feel so hopeless and worthless, I can't cope with anything anymore"
DISTRESS_TOO = "I hate myself so much, I am completely broken and can't stop crying"
ORDINARY = "has anyone tried the new patch yet?"


@dataclass
class Seen:
    """A message or pop-up from Nightlight, as plain text with the markup taken out."""

    text: str
    buttons: list[str] = field(default_factory=list)
    has_file: bool = False
    # Whatever the platform's driver needs to press a button on it.
    handle: object = None


class World:
    """A driver implements the methods that raise, and returns from each once Nightlight has settled."""

    def __init__(self, folder, detector, **settings):
        self.settings = Settings(data_dir=folder / "data", key_file=folder / "key", **settings)
        self.detector = detector
        self.skipped = 0.0
        self.service = None

    def clock(self):
        return time.time() + self.skipped

    async def open(self):
        """Start Nightlight. The schedule does not run: `wait` runs the jobs."""
        self.service = Service.open(self.settings, self.detector, self.clock)
        await self.connect()

    async def restart(self):
        await self.disconnect()
        await self.service.stop()
        await self.open()

    async def close(self):
        await self.disconnect()
        await self.service.stop()

    async def wait(self, minutes):
        self.skipped += minutes * 60
        await self.service.settle(jobs=True)

    def cards(self, who, containing="case #"):
        """The case cards that someone can read, oldest first."""
        return [seen for seen in self.inbox(who) if containing in seen.text.split("\n")[0]]

    async def connect(self):
        """Attach the platform to `self.service`, with no pause between messages."""
        raise NotImplementedError

    async def disconnect(self):
        """Detach. The platform's messages and people stay."""
        raise NotImplementedError

    async def say(self, who, text):
        """Post in the community; returns something that `edit` takes."""
        raise NotImplementedError

    async def edit(self, posted, text):
        raise NotImplementedError

    async def forward(self, who, text):
        """Forward a stranger's words into the community."""
        raise NotImplementedError

    async def command(self, who, name, args=""):
        """Send a command in the usual place (`setup` in the community); returns the list of answers."""
        raise NotImplementedError

    async def write(self, who, text):
        """Write to the bot in private; returns the answers."""
        raise NotImplementedError

    async def press(self, who, seen, label):
        """Returns the answers, a pop-up first. It is sent even if `who` could not see the button."""
        raise NotImplementedError

    async def set_admin(self, who, admin):
        """Give admin rights on the platform, or take all rights and roles away."""
        raise NotImplementedError

    def inbox(self, who):
        """The lasting private messages and room messages that `who` can read, as they stand, in order."""
        raise NotImplementedError

    def public(self):
        """All that Nightlight has posted where every member can read it, and not deleted."""
        raise NotImplementedError
