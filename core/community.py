"""A community and what its admins have chosen."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import StrEnum
from zoneinfo import ZoneInfo

from .assessment import Level, Thresholds
from .chat import Person

MINUTE = 60.0
HOUR = 60 * MINUTE
DAY = 24 * HOUR


def local_time(moment: float, timezone: str | None) -> datetime:
    """On a community's clock, which is UTC until its admins choose a time zone."""
    return datetime.fromtimestamp(moment, ZoneInfo(timezone) if timezone else UTC)


class Coverage(StrEnum):
    """Who is read, and by what. Declared from the narrowest to the widest."""

    OPT_IN = "opt-in"
    RULES = "rules"
    EVERYONE = "everyone"


@dataclass(frozen=True, slots=True)
class Delays:
    """Seconds that a case may wait, unclaimed or under an idle claim, before it escalates."""

    risk: float = 30 * MINUTE
    urgent: float = 5 * MINUTE
    idle_risk: float = 6 * HOUR
    idle_urgent: float = 15 * MINUTE


@dataclass(frozen=True, slots=True)
class Room:
    """The moderators' own channel or group, with the roles that Discord uses for them."""

    channel: str
    moderator_role: str | None = None
    duty_role: str | None = None
    backup_role: str | None = None


@dataclass(frozen=True, slots=True)
class ChannelPolicy:
    """A channel's or topic's own choices. None inherits."""

    name: str = ""
    thresholds: Thresholds | None = None
    left_out: bool | None = None


@dataclass(frozen=True, slots=True)
class WordLists:
    added: dict[str, Level] = field(default_factory=dict)
    excused: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Policy:
    """A community's settings. They are stored unencrypted, so nothing here may name a person."""

    coverage: Coverage = Coverage.RULES
    language: str = "en"
    region: str | None = None
    timezone: str | None = None
    # Shown in place of the region's crisis lines.
    crisis_lines: str | None = None
    retention_days: int = 30
    trial_until: float | None = None
    digest_hour: int = 9
    thresholds: Thresholds = field(default_factory=Thresholds)
    channels: dict[str, ChannelPolicy] = field(default_factory=dict)
    words: WordLists = field(default_factory=WordLists)
    words_before: WordLists | None = None
    delays: Delays = field(default_factory=Delays)
    room: Room | None = None
    # Where the member notice stands; None is the chat itself.
    notice_channel: str | None = None

    def thresholds_in(self, channels: tuple[str, ...]) -> Thresholds:
        return next((own.thresholds for own in self._along(channels) if own.thresholds), self.thresholds)

    def leaves_out(self, channels: tuple[str, ...]) -> bool:
        # Moderators talk about cases in their room, and must not become cases for it.
        if self.room and self.room.channel in channels:
            return True
        return next((own.left_out for own in self._along(channels) if own.left_out is not None), False)

    def on_trial(self, now: float) -> bool:
        return self.trial_until is not None and now < self.trial_until

    def _along(self, channels: tuple[str, ...]) -> list[ChannelPolicy]:
        return [self.channels[channel] for channel in channels if channel in self.channels]


@dataclass(frozen=True, slots=True)
class Community:
    id: int
    platform: str
    chat: str
    title: str
    policy: Policy
    # The coverage that the last posted notice told members of, and that notice's message id.
    announced: Coverage | None = None
    notice_id: str | None = None
    removed_at: float | None = None

    @property
    def is_set_up(self) -> bool:
        """False for what remains of an erased community, which has no title."""
        return bool(self.title)

    @property
    def coverage(self) -> Coverage | None:
        """The coverage in force: never wider than members were told, and None before they were told."""
        if self.announced is None or self.removed_at is not None:
            return None
        return min(self.announced, self.policy.coverage, key=_BREADTH.index)


_BREADTH = tuple(Coverage)


@dataclass(frozen=True, slots=True)
class Preference:
    """What a member chose in one community."""

    opted_out: bool = False
    consented: bool = False
    selfcheck: bool = False


@dataclass(frozen=True, slots=True)
class Moderator:
    """Someone on a community's team."""

    person: Person
    on_duty: bool = True
    backup: bool = False
    # Gets the findings from public feeds.
    feeds: bool = False
    # An admin made them a moderator, so they need no rights on the platform beyond membership.
    appointed: bool = False
    # Whether the last card reached them.
    reachable: bool = True
