"""What adapters hand over and get back: people, messages, invocations and replies."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum, StrEnum
from typing import TYPE_CHECKING

from .card import Card

if TYPE_CHECKING:
    from .cases.case import Case


class Rights(IntEnum):
    """What a person is to a community."""

    OUTSIDER = 0
    MEMBER = 1
    MODERATOR = 2
    ADMIN = 3


class Origin(StrEnum):
    """Where a case came from."""

    CHAT = "chat"
    FEED = "feed"
    DRILL = "drill"


@dataclass(frozen=True, slots=True)
class Person:
    id: str
    name: str = field(repr=False)
    # How to find them, such as "@handle".
    handle: str | None = field(default=None, repr=False)
    # A link that opens their profile.
    profile: str | None = field(default=None, repr=False)
    # A channel, webhook or anonymous admin: it has no rights and cannot be written to.
    anonymous: bool = False


@dataclass(frozen=True, slots=True)
class Address:
    """A person's private chat, or a channel or group."""

    id: str
    private: bool = True


@dataclass(frozen=True, slots=True)
class Message:
    """A message, edit or public post. Its platform and chat name the community."""

    platform: str
    chat: str
    # Unique within the chat, and the same for every edit.
    id: str
    author: Person
    # The author's own words, without what they forward or quote.
    text: str = field(repr=False)
    # Seconds since the epoch, like every time in Nightlight.
    sent_at: float
    # Innermost first (thread, channel, category), which is how settings inherit.
    channels: tuple[str, ...] = ()
    # The channel's, topic's or feed's name.
    place: str = ""
    link: str | None = None
    # Forwarded or quoted words, and their author's id where it is known.
    borrowed: str = field(default="", repr=False)
    borrowed_from: str | None = None
    reply_to: str | None = None
    origin: Origin = Origin.CHAT
    # Old material, such as a feed's first fetch: its cases wait for the digest.
    backlog: bool = False


@dataclass(frozen=True, slots=True)
class Pick:
    """A channel, role or person chosen from the platform's own list."""

    id: str
    name: str


@dataclass(frozen=True, slots=True)
class Invocation:
    """A command, a button press, or (named `message`) any other private message."""

    platform: str
    user: Person
    # A command's name. A button's action may add its community, as in "claim:3".
    name: str
    args: str = field(default="", repr=False)
    # The group or server in which it happened; None in a private chat.
    chat: str | None = None
    chat_title: str = ""
    channels: tuple[str, ...] = ()
    place: str = ""
    picks: Mapping[str, Pick] = field(default_factory=dict)
    # The language tag of the person's client.
    locale: str | None = None
    pressed: bool = False


@dataclass(frozen=True, slots=True)
class Reply:
    """The answer to an invocation. Only `public` may ever be seen by anyone but the invoker."""

    cards: tuple[Card, ...] = ()
    # A pop-up of at most 200 characters that answers a press; sent like a card if there was none.
    toast: str = ""
    # The one card replaces the message whose button was pressed, if only the invoker can see that.
    replace: bool = False
    # It holds a member's words: ephemeral, or else protected from forwarding and soon deleted.
    secret: bool = False
    # For the chat itself, when the invoker cannot be reached in private.
    public: Card | None = None
    # The community, and the case if the card is a copy that must be kept up to date and blanked.
    community_id: int | None = None
    case: Case | None = None
