"""Reading Telegram's updates."""

import logging
import re
from collections import OrderedDict
from collections.abc import Collection, Iterable, Iterator

from ...core.chat import Invocation, Message, Person, Rights
from ...core.faults import log_fault
from .api import Json
from .events import OUR_MARK, PLATFORM, Event, Move, Presence, Request
from .people import author_of, person, rights_in
from .render import BUTTON_MARK
from .utf16 import cut
from .words import words_of

log = logging.getLogger(__name__)

GENERAL_TOPIC = 1
MOST_TOPIC_NAMES = 10_000

_COMMAND = re.compile(r"/([A-Za-z0-9_]+)(?:@([A-Za-z0-9_]+))?(.*)", re.DOTALL)
_GROUPS = ("group", "supergroup")
# What a person sends, as opposed to a service message about the chat.
_CONTENT = frozenset(
    {"text", "rich_message", "photo", "live_photo", "video", "animation", "sticker", "voice", "video_note"}
    | {"audio", "document", "story", "contact", "location", "poll", "checklist", "dice", "paid_media"}
)


class Reader:
    def __init__(self, username: str, commands: Collection[str]) -> None:
        self._username = username.lower()
        self._commands = {*commands, "start"}
        self._topics: OrderedDict[tuple[int, int], str] = OrderedDict()

    def read(self, updates: Iterable[Json]) -> list[tuple[int, Event]]:
        """Events, each with its update's id."""
        events: list[tuple[int, Event]] = []
        for update in updates:
            try:
                events.extend((update["update_id"], event) for event in self._events(update))
            except Exception as error:
                log_fault(log, "reading a malformed update, which is skipped", error)
        return events

    def _events(self, update: Json) -> Iterator[Event]:
        message = update.get("message") or update.get("edited_message")
        if message and message["chat"]["type"] in _GROUPS:
            yield from self._in_group(message)
        if request := self._request(update):
            yield request
        if (change := update.get("my_chat_member")) and change["chat"]["type"] in _GROUPS:
            present = rights_in(change["new_chat_member"]) > Rights.OUTSIDER
            yield Presence(str(change["chat"]["id"]), present, change["chat"]["type"] == "group")

    def _request(self, update: Json) -> Request | None:
        """What an update asks of Nightlight, if anything. An edit or a forward never commands."""
        if query := update.get("callback_query"):
            return self._press(query)
        message = update.get("message")
        if not message:
            return None
        private, command = message["chat"]["type"] == "private", self._command(message)
        wanted = (
            not _CONTENT.isdisjoint(message) if private else command and message["chat"]["type"] in _GROUPS
        )
        if not wanted or not (user := author_of(message)):
            return None
        name, args = command or ("message", "\n".join(words_of(message, user)[:2]).strip())
        locale = message.get("from", {}).get("language_code")
        invocation = self._invocation(user, name, args, message, locale, pressed=False)
        return Request(invocation, _topic_of(message))

    def _in_group(self, message: Json) -> Iterator[Event]:
        chat = message["chat"]
        if new := message.get("migrate_to_chat_id"):
            yield Move(str(chat["id"]), str(new))
        elif old := message.get("migrate_from_chat_id"):
            yield Move(str(old), str(chat["id"]))
        elif author := author_of(message):
            channels, place = self._place(message)
            own, borrowed, source = words_of(message, author)
            # Every message in a topic is, to Telegram, a reply to the one that opened it.
            replied = message.get("reply_to_message", {}).get("message_id")
            if own or borrowed:
                yield Message(
                    PLATFORM,
                    str(chat["id"]),
                    str(message["message_id"]),
                    author,
                    own,
                    float(message.get("edit_date") or message["date"]),
                    channels,
                    place,
                    _link(message),
                    borrowed,
                    source,
                    str(replied) if replied and replied != _topic_of(message) else None,
                )

    def _command(self, message: Json) -> tuple[str, str] | None:
        found = None if "forward_origin" in message else _COMMAND.match(message.get("text") or "")
        if not found or (found[2] or self._username).lower() != self._username:
            return None
        typed, args = found[1].lower(), cut(found[3]).strip()
        # Every bot has these two, so in a group they are ours only by name.
        if typed in ("help", "start") and not found[2] and message["chat"]["type"] != "private":
            return None
        name = typed.removeprefix(OUR_MARK)
        if name not in self._commands:
            return None
        return name, args.removeprefix(OUR_MARK) if name == "start" else args

    def _press(self, query: Json) -> Request | None:
        data, message = query.get("data"), query.get("message")
        if not (message and isinstance(data, str) and data.startswith(BUTTON_MARK)):
            return None
        name, _, args = cut(data).removeprefix(BUTTON_MARK).partition(" ")
        user, locale = person(query["from"]), query["from"].get("language_code")
        invocation = self._invocation(user, name, args, message, locale, pressed=True)
        own_message = str(message["message_id"]) if invocation.chat is None else None
        return Request(invocation, _topic_of(message), str(query["id"]), own_message)

    def _invocation(
        self, user: Person, name: str, args: str, message: Json, locale: str | None, *, pressed: bool
    ) -> Invocation:
        chat = message["chat"]
        where = None if chat["type"] == "private" else str(chat["id"])
        title = cut(chat.get("title", ""))
        return Invocation(
            PLATFORM, user, name, args, where, title, *self._place(message), {}, locale, pressed
        )

    def _place(self, message: Json) -> tuple[tuple[str, ...], str]:
        """A topic and its name. No method gives the name, so it is kept from the messages that tell it."""
        topic = _topic_of(message)
        if topic is None:
            return ((str(GENERAL_TOPIC),), "General") if message["chat"].get("is_forum") else ((), "")
        key = (message["chat"]["id"], topic)
        opening = message.get("reply_to_message", message).get("forum_topic_created", {})
        name = (
            message.get("forum_topic_edited", {}).get("name") or self._topics.get(key) or opening.get("name")
        )
        if name:
            self._topics[key] = name
            if len(self._topics) > MOST_TOPIC_NAMES:
                self._topics.popitem(last=False)
        return (str(topic),), cut(name or f"#{topic}")


def _topic_of(message: Json) -> int | None:
    """Outside forums, a thread is only a chain of replies."""
    return message.get("message_thread_id") if message.get("is_topic_message") else None


def _link(message: Json) -> str | None:
    chat, topic = message["chat"], _topic_of(message)
    if chat["type"] != "supergroup":
        return None
    path = chat.get("username") or f"c/{str(chat['id']).removeprefix('-100')}"
    return f"https://t.me/{path}{f'/{topic}' if topic else ''}/{message['message_id']}"
