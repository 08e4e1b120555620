"""A case, and the messages and notes in it."""

from dataclasses import dataclass, field
from enum import IntEnum, StrEnum

from ..assessment import Level, Reason
from ..chat import Origin, Person
from ..community import DAY, MINUTE

IDLE_CLOSE = 14 * DAY
ANSWER_WITHIN = 5 * MINUTE


class Status(StrEnum):
    OPEN = "open"
    CLAIMED = "claimed"
    RESOLVED = "resolved"
    FALSE_ALARM = "false_alarm"
    WITHDRAWN = "withdrawn"
    EXPIRED = "expired"


class Stage(IntEnum):
    """Whom an alert is for."""

    DUTY = 0
    BACKUP = 1
    EVERYONE = 2


class Occasion(StrEnum):
    """Why a card is being sent."""

    NEW = "new"
    WORSE = "worse"
    AGAIN = "again"
    ASKED = "asked"
    UNCLAIMED = "unclaimed"
    IDLE = "idle"
    HANDED_OVER = "handed_over"
    RELEASED = "released"
    EXPIRED = "expired"


@dataclass(frozen=True, slots=True)
class Case:
    id: int
    community_id: int
    origin: Origin
    # None once erased; what remains is anonymous and serves the statistics.
    subject: Person | None
    opened_at: float
    # When the member or a moderator last did something.
    active_at: float
    level: Level = Level.NONE
    score: float = 0.0
    status: Status = Status.OPEN
    # Who holds the claim, or who closed the case.
    moderator: Person | None = None
    # When a message last raised an alert; None for a quiet case.
    alerted_at: float | None = None
    first_claimed_at: float | None = None
    closed_at: float | None = None
    escalations: int = 0
    escalate_at: float | None = None
    # When the member last asked for a moderator, and whether they still wait to hear of a claim.
    asked_at: float | None = None
    waiting: bool = False
    # When to tell a waiting member that nobody has answered.
    apologise_at: float | None = None

    @property
    def closed(self) -> bool:
        return self.closed_at is not None

    @property
    def pressing(self) -> bool:
        return self.level is Level.URGENT or self.waiting

    @property
    def due_at(self) -> float | None:
        """The next moment at which time alone changes the case."""
        if self.closed:
            return None
        deadlines = (self.escalate_at, self.apologise_at, self.active_at + IDLE_CLOSE)
        return min(deadline for deadline in deadlines if deadline is not None)

    def is_about(self, user_id: str) -> bool:
        return self.subject is not None and self.subject.id == user_id and self.origin is not Origin.DRILL


@dataclass(frozen=True, slots=True)
class Excerpt:
    """A flagged message, as kept in its case."""

    text: str = field(repr=False)
    sent_at: float
    level: Level
    reasons: tuple[Reason, ...] = ()
    place: str = ""
    link: str | None = None
    # Forwarded or quoted: not the member's own words.
    borrowed: bool = False
    # The member sent it to the moderators themselves.
    asked: bool = False


@dataclass(frozen=True, slots=True)
class Note:
    author: Person
    text: str = field(repr=False)
    written_at: float
