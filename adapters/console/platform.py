"""A chat platform that lives in memory: one community, its people and their private chats."""

import itertools
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field

from ...core.card import Card, Span
from ...core.chat import Address, Invocation, Message, Person, Pick, Rights
from ...core.community import Coverage, Moderator, Room
from ...core.errors import UnreachableError
from ...core.ports import Host, Trouble


@dataclass
class Shown:
    """A message from Nightlight as it now stands."""

    id: str
    to: Address
    card: Card
    edited: bool = False


@dataclass
class ConsolePlatform:
    host: Host
    clock: Callable[[], float]
    people: dict[str, tuple[Person, Rights]]
    chat: str = "community"
    chat_title: str = "Demo community"
    # Called with each message that is sent or edited.
    on_show: Callable[[Shown], None] = lambda _: None
    shown: dict[str, Shown] = field(default_factory=dict)
    # People who have closed their private chat with the bot.
    blocked: set[str] = field(default_factory=set)
    name: str = "console"
    listening: bool = True
    default_coverage: Coverage = Coverage.EVERYONE

    def __post_init__(self) -> None:
        self._ids = map(str, itertools.count(1))

    def message(self, user_id: str, text: str) -> Message:
        """A new post in the community."""
        return Message(self.name, self.chat, next(self._ids), self.people[user_id][0], text, self.clock())

    async def command(self, user_id: str, name: str, args: str = "") -> list[Shown]:
        chat = None if name == "message" else self.chat
        return await self._invoke(Invocation(self.name, self.people[user_id][0], name, args, chat), None)

    async def press(self, user_id: str, on: Shown, action: str) -> list[Shown]:
        name, _, args = action.partition(" ")
        chat = None if on.to.private else self.chat
        return await self._invoke(
            Invocation(self.name, self.people[user_id][0], name, args, chat, pressed=True), on
        )

    async def _invoke(self, invocation: Invocation, on: Shown | None) -> list[Shown]:
        reply, to = await self.host.invoke(invocation), Address(invocation.user.id)
        answers = [Shown("", to, Card((Span(reply.toast),)))] if reply.toast else []
        for answer in answers:
            self.on_show(answer)
        for card in reply.cards:
            replaced = on if reply.replace and on and on.to == to else None
            answers.append(self._show(Shown(replaced.id if replaced else next(self._ids), to, card)))
            await self.host.answered(reply, to, answers[-1].id)
        return answers

    def _show(self, message: Shown) -> Shown:
        self.shown[message.id] = message
        self.on_show(message)
        return message

    def holds(self, chat: str) -> bool:
        return chat == self.chat

    def pace(self, to: Address) -> float:
        return 0.0

    def start_link(self, payload: str) -> str | None:
        return None

    async def send(self, to: Address, card: Card, key: str) -> str:
        if to.id in self.blocked:
            raise UnreachableError("the private chat is closed")
        return self._show(Shown(next(self._ids), to, card)).id

    async def edit(self, to: Address, message_id: str, card: Card) -> None:
        if message_id not in self.shown:
            raise UnreachableError("the message is gone")
        self._show(Shown(message_id, to, card, edited=True))

    async def delete(self, to: Address, message_id: str) -> None:
        self.shown.pop(message_id, None)

    async def pin(self, to: Address, message_id: str) -> None:
        """A terminal has nowhere to pin."""

    async def rights(self, chat: str, room: Room | None, user_id: str) -> Rights:
        return self.people[user_id][1] if chat == self.chat and user_id in self.people else Rights.OUTSIDER

    async def staff(self, chat: str, room: Room | None, least: Rights) -> Sequence[Person]:
        return [person for person, rights in self.people.values() if rights >= least]

    async def title(self, chat: str) -> str:
        return self.chat_title

    async def public_channel(self, chat: str, preferred: str | None) -> str | None:
        return None

    async def diagnose(self, chat: str) -> Sequence[Trouble]:
        return ()

    async def prepare_room(self, chat: str, room: Room | None, picks: Mapping[str, Pick]) -> Room | None:
        return room

    async def room_is_private(self, chat: str, room: Room, appointed: Collection[str]) -> bool:
        raise UnreachableError("the console has no rooms")

    async def can_read_room(self, chat: str, room: Room, user_id: str) -> bool:
        return False

    async def role_is_held(self, chat: str, role: str) -> bool:
        return False

    async def assign_roles(self, chat: str, room: Room, user_id: str, place: Moderator | None) -> None:
        """The console has no roles."""
