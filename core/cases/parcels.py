"""What waits in the outbox. A parcel says what to send; the words are chosen when it leaves."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal

from ..chat import Address, Rights
from .case import Occasion, Stage


class Audience(StrEnum):
    ADMINS = "admins"
    MODERATORS = "moderators"
    FEED_READERS = "feed_readers"


@dataclass(frozen=True)
class Alert:
    """A case that needs a person. It becomes one `CaseCard` for each recipient."""

    stage: Stage
    occasion: Occasion
    raised_at: float
    # Addresses that this alert has already been sent to in vain.
    tried: tuple[Address, ...] = ()
    kind: Literal["alert"] = "alert"


@dataclass(frozen=True)
class CaseCard:
    to: Address
    alert: Alert
    kind: Literal["card"] = "card"


@dataclass(frozen=True)
class Refresh:
    """Bring a delivered card up to date, or blank it."""

    to: Address
    message_id: str
    kind: Literal["refresh"] = "refresh"


@dataclass(frozen=True)
class Announcement:
    """Becomes one `Letter` for each of an audience."""

    audience: Audience
    topic: str
    args: dict[str, str] = field(default_factory=dict)
    kind: Literal["announcement"] = "announcement"


@dataclass(frozen=True)
class Letter:
    """A message on a topic: a key of the wording, or the name of a report."""

    to: Address
    topic: str
    args: dict[str, str] = field(default_factory=dict)
    # What the recipient must still be when it leaves.
    needs: Rights = Rights.OUTSIDER
    kind: Literal["letter"] = "letter"


@dataclass(frozen=True)
class Removal:
    """Delete a message that showed a member's words."""

    to: Address
    message_id: str
    kind: Literal["removal"] = "removal"


@dataclass(frozen=True)
class Notice:
    """Post and pin the member notice."""

    kind: Literal["notice"] = "notice"


type Parcel = Alert | CaseCard | Refresh | Announcement | Letter | Removal | Notice
