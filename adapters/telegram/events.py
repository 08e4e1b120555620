"""What an update can mean for Nightlight."""

from dataclasses import dataclass

from ...core.chat import Invocation, Message

PLATFORM = "telegram"
UPDATE_TYPES = ("message", "edited_message", "callback_query", "my_chat_member")
# Before a command or a Start link's payload, it tells ours from a host bot's.
OUR_MARK = "nl_"


@dataclass(frozen=True, slots=True)
class Request:
    """An invocation, and what is needed to answer it."""

    invocation: Invocation
    topic: int | None = None
    query_id: str | None = None
    # The message whose button was pressed, if only the presser can see it.
    own_message: str | None = None


@dataclass(frozen=True, slots=True)
class Move:
    old_chat: str
    new_chat: str


@dataclass(frozen=True, slots=True)
class Presence:
    """The bot's own standing in a group has changed."""

    chat: str
    present: bool
    basic_group: bool


type Event = Message | Request | Move | Presence
