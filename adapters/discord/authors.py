"""Who typed a message. A proxy bot such as PluralKit reposts a member's words under another name."""

import asyncio
import hashlib
from collections import OrderedDict, deque
from dataclasses import dataclass

import discord

from ...core.chat import Person
from .rights import person

REPOST_SECONDS = 15.0
MOST_WAITING = 2000
MOST_REMEMBERED = 20_000


@dataclass(frozen=True, slots=True)
class Source:
    """A message's author, and the id under which it is screened: a repost counts as its original."""

    author: Person
    message_id: int


class Authors:
    def __init__(self) -> None:
        self._waiting: deque[discord.Message] = deque(maxlen=MOST_WAITING)
        self._reposts: OrderedDict[int, Source] = OrderedDict()
        self._written_by: OrderedDict[int, str] = OrderedDict()
        self._sweep: asyncio.TimerHandle | None = None

    def source(self, message: discord.Message) -> Source | None:
        """None for what a bot says itself, and for announcements from other servers."""
        if message.webhook_id is None:
            if message.author.bot:
                return None
            found = Source(person(message.author), message.id)
            self._await_repost(message)
        elif message.interaction_metadata or message.flags.is_crossposted:
            return None
        else:
            found = self._reposts.get(message.id) or self._original(message) or _persona(message)
        _remember(self._written_by, message.id, found.author.id)
        return found

    def writer_of(self, message_id: int | None) -> str | None:
        return self._written_by.get(message_id or 0)

    def screened_as(self, message_id: int) -> int:
        return self._reposts[message_id].message_id if message_id in self._reposts else message_id

    def _await_repost(self, message: discord.Message) -> None:
        self._waiting.append(message)
        if self._sweep is None:
            self._sweep = asyncio.get_running_loop().call_later(REPOST_SECONDS, self._let_go, message.id)

    def _let_go(self, up_to: int) -> None:
        """Members' words are kept only while a repost may still come."""
        later = [message for message in self._waiting if message.id > up_to]
        self._waiting.clear()
        self._sweep = None
        if later:
            self._waiting += later[:-1]
            self._await_repost(later[-1])

    def _original(self, repost: discord.Message) -> Source | None:
        for message in reversed(self._waiting):
            delay = (repost.created_at - message.created_at).total_seconds()
            same_place = message.channel.id == repost.channel.id
            if same_place and 0 <= delay <= REPOST_SECONDS and _is_tagged(message.content, repost.content):
                found = Source(person(message.author), message.id)
                _remember(self._reposts, repost.id, found)
                return found
        return None


def _is_tagged(typed: str, reposted: str) -> bool:
    """Whether a line or all of `typed` is `reposted` between proxy tags, as in "a: hello" or "[hello]"."""
    before, found, after = typed.partition(reposted) if reposted else ("", "", "")
    tags = (before.rpartition("\n")[2].strip(), after.partition("\n")[0].strip())
    return bool(found) and all(map(_is_tag, tags))


def _is_tag(text: str) -> bool:
    is_a_word = text.isalpha() and not (text.isascii() and len(text) <= 2)
    return len(text) <= 24 and " " not in text and not is_a_word


def _persona(message: discord.Message) -> Source:
    """All of a webhook's personas have its id, so they are told apart by name and picture."""
    author = message.author
    look = f"{author.name}\0{author.avatar and author.avatar.key}".encode(errors="replace")
    persona = f"webhook-{message.webhook_id}-{hashlib.sha256(look).hexdigest()[:16]}"
    return Source(Person(persona, author.name, anonymous=True), message.id)


def _remember(memory: OrderedDict, message_id: int, value: object) -> None:
    memory[message_id] = value
    if len(memory) > MOST_REMEMBERED:
        memory.popitem(last=False)
