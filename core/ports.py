"""The two sides of the border: what Nightlight needs of a platform, and what it offers an adapter."""

from collections.abc import Collection, Mapping, Sequence
from enum import StrEnum
from typing import Protocol

from .card import Card
from .chat import Address, Invocation, Message, Person, Pick, Reply, Rights
from .command import MenuEntry
from .community import Community, Coverage, Moderator, Room


class Trouble(StrEnum):
    """A failure that admins are told of. Each has wording, with its fix, under `trouble` in the locales."""

    PRIVACY_MODE = "privacy_mode"
    MISSING_INTENT = "missing_intent"
    MISSING_UPDATES = "missing_updates"
    CANNOT_READ = "cannot_read"
    CANNOT_POST = "cannot_post"
    CANNOT_PIN = "cannot_pin"
    CANNOT_PING = "cannot_ping"
    CANNOT_MANAGE = "cannot_manage"
    REMOVED = "removed"
    ROOM_EXPOSED = "room_exposed"
    ROOM_UNREACHABLE = "room_unreachable"
    MODERATOR_UNREACHABLE = "moderator_unreachable"
    NOBODY_ON_DUTY = "nobody_on_duty"
    ENCODER_MISSING = "encoder_missing"
    DETECTOR_FAILED = "detector_failed"
    MESSAGE_SKIPPED = "message_skipped"

    @property
    def blinds(self) -> bool:
        """Whether the bot sees none of the chat."""
        return self in (
            Trouble.PRIVACY_MODE,
            Trouble.MISSING_INTENT,
            Trouble.MISSING_UPDATES,
            Trouble.REMOVED,
        )


class Platform(Protocol):
    """A chat platform. A call fails only with PlatformError, RateLimitedError or UnreachableError."""

    @property
    def name(self) -> str: ...

    @property
    def default_coverage(self) -> Coverage: ...

    @property
    def listening(self) -> bool:
        """Whether messages are coming in and being stored, or this process stands by for another."""
        ...

    def holds(self, chat: str) -> bool:
        """Whether this process sends for that chat. It stays true after the bot is removed from it."""
        ...

    def pace(self, to: Address) -> float:
        """The seconds to leave between two messages to one address."""
        ...

    def start_link(self, payload: str) -> str | None:
        """A link that opens a private chat and invokes `start` with the payload, where there are such."""
        ...

    async def send(self, to: Address, card: Card, key: str) -> str:
        """Send, and return the message's id. `key` has at most 25 characters and is the same on a retry."""
        ...

    async def edit(self, to: Address, message_id: str, card: Card) -> None:
        """Replace a message. Leaving it unchanged is no error."""
        ...

    async def delete(self, to: Address, message_id: str) -> None: ...

    async def pin(self, to: Address, message_id: str) -> None: ...

    async def rights(self, chat: str, room: Room | None, user_id: str) -> Rights:
        """What the platform says that a person is, right now."""
        ...

    async def staff(self, chat: str, room: Room | None, least: Rights) -> Sequence[Person]:
        """The people known to have at least those rights, bots aside."""
        ...

    async def title(self, chat: str) -> str: ...

    async def public_channel(self, chat: str, preferred: str | None) -> str | None:
        """Where all members will see a notice: `preferred` if it is such a place. None is the chat itself."""
        ...

    async def diagnose(self, chat: str) -> Sequence[Trouble]:
        """What keeps the bot from doing its job in a chat."""
        ...

    async def prepare_room(self, chat: str, room: Room | None, picks: Mapping[str, Pick]) -> Room | None:
        """Complete a room from the picks `channel`, `duty` and `backup`, creating what is missing.

        A platform that alerts by private message returns `room` as it is.
        """
        ...

    async def room_is_private(self, chat: str, room: Room, appointed: Collection[str]) -> bool:
        """Whether only moderators, the appointed among them, can read it. Unreachable if the bot cannot."""
        ...

    async def can_read_room(self, chat: str, room: Room, user_id: str) -> bool: ...

    async def role_is_held(self, chat: str, role: str) -> bool:
        """Whether anyone has one of a room's roles, be it from Nightlight or by an admin's hand."""
        ...

    async def assign_roles(self, chat: str, room: Room, user_id: str, place: Moderator | None) -> None:
        """Give a person the room's roles that match their place on the team, or take them all."""
        ...


class Host(Protocol):
    """Nightlight, as an adapter sees it. Any call may raise StorageError: try it again."""

    @property
    def menu(self) -> Sequence[MenuEntry]: ...

    def attach(self, platform: Platform) -> None:
        """Offer a platform for sending, before the first message from it."""
        ...

    async def screen(self, messages: Sequence[Message]) -> object:
        """Read messages in order. When it returns, their cases are stored; a repeat adds nothing."""
        ...

    async def invoke(self, invocation: Invocation) -> Reply:
        """Answer a command or press. If the database fails, crisis lines still come back."""
        ...

    async def answered(self, reply: Reply, to: Address, message_id: str) -> None:
        """Note where a reply's card now stands, if it is a lasting message."""
        ...

    async def communities(self, platform: str) -> Sequence[Community]:
        """Those that are set up and still have the bot."""
        ...

    async def moved(self, platform: str, old_chat: str, new_chat: str) -> None:
        """A community's or a room's chat has a new id."""
        ...

    async def set_present(self, platform: str, chat: str, present: bool) -> None:
        """The bot was removed from a chat, or added to it again."""
        ...

    async def report(self, platform: str, chat: str, trouble: Trouble, detail: str = "") -> None:
        """Tell a community's admins, at most once a day for each trouble and detail."""
        ...

    async def cursors(self, platform: str, chat: str) -> Mapping[str, str]:
        """How far each of a chat's channels has been read."""
        ...

    async def save_cursors(self, platform: str, chat: str, cursors: Mapping[str, str]) -> None: ...

    async def take_over(self, platform: str) -> None:
        """Call on coming to hold a platform's chats: what a dead process was sending leaves at once."""
        ...

    async def lead(self, task: str) -> bool:
        """Take or keep the lead in a task that only one process may do. Ask again before each round."""
        ...

    async def give_up(self, task: str) -> None:
        """Let another process take the lead in a task, if this one has it."""
        ...
