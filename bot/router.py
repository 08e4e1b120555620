"""From an invocation to its command: the rate limit, the community, the rights and the language."""

import logging
from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import replace

from ..core.card import GAP, Button, Card, Span, lines, rows
from ..core.chat import Invocation, Reply, Rights
from ..core.command import MenuEntry
from ..core.community import MINUTE, Community
from ..core.errors import InputError
from ..core.faults import log_fault
from ..core.store import communities
from .access import communities_of, note_reachable, rights_of
from .cards.case import clip
from .cards.crisis import crisis_lines
from .commands.declaration import Call, Command, Scope, action
from .desk import Desk
from .wording import LANGUAGES, Wording, language_of, wording

log = logging.getLogger(__name__)

COMMANDS_A_MINUTE = 20
MOST_CHOICES = 10


class Router:
    def __init__(self, desk: Desk, commands: Sequence[Command]) -> None:
        self._desk = desk
        self._commands = {command.name: command for command in commands}
        self._uses: OrderedDict[str, list[float]] = OrderedDict()

    @property
    def menu(self) -> list[MenuEntry]:
        def translated(key: str) -> dict[str, str]:
            return {language: wording(language).text(key) for language in LANGUAGES}

        return [
            MenuEntry(
                command.name,
                command.rights,
                command.options,
                translated(f"menu.{command.name}"),
                {option.name: translated(f"menu.option.{option.name}") for option in command.options},
            )
            for command in self._commands.values()
            if command.listed
        ]

    async def invoke(self, invocation: Invocation) -> Reply:
        """Never raises: whatever goes wrong, the person still gets an answer and crisis lines."""
        words = wording(language_of(invocation.locale) or "en")
        try:
            return await self._route(self._resume(invocation), words)
        except Exception as error:
            log_fault(log, "answering a command", error)
            return _with_crisis_lines(words, None, "general.failed", invocation.pressed)

    def _forget_old_uses(self, now: float) -> None:
        while self._uses and now - next(iter(self._uses.values()))[-1] >= MINUTE:
            self._uses.popitem(last=False)

    async def _route(self, invocation: Invocation, words: Wording) -> Reply:
        name, _, number = invocation.name.partition(":")
        command = self._commands.get(name)
        if command is None and invocation.pressed:
            return words.toast("general.expired")
        if command is None:
            # In private, whatever is not a command is a person writing to us. In a group it is not for us.
            if invocation.chat is not None:
                return Reply()
            command, number = self._commands["message"], ""
        # A button can name any community, so one that it names is used only where rights are checked.
        number = number if command.scope is Scope.COMMUNITY else ""
        community = await self._named_community(invocation, number)
        if command.metered and not self._within_limit(invocation):
            return _with_crisis_lines(
                words, None if number else community, "general.too_fast", invocation.pressed
            )
        if invocation.chat is None and not invocation.pressed:
            await note_reachable(self._desk, invocation.platform, invocation.user)
        rights = Rights.OUTSIDER
        if command.scope is Scope.COMMUNITY:
            if community is None and not number and (invocation.chat is None or command.roams):
                theirs = await communities_of(
                    self._desk, invocation.platform, invocation.user, command.rights
                )
                if len(theirs) != 1:
                    return self._ask_which(invocation, command, theirs, words)
                community = theirs[0]
            if community is None:
                return words.toast("general.not_set_up")
            # Being in the chat shows membership, so an opt-out never depends on the platform's answer.
            present = invocation.chat == community.chat and not invocation.user.anonymous
            if present and command.rights is Rights.MEMBER:
                rights = Rights.MEMBER
            else:
                rights = await rights_of(self._desk, community, invocation.user)
        if community and (command.rights > Rights.MEMBER or language_of(invocation.locale) in (None, "en")):
            # Many Chinese speakers run an English client, so only a Chinese one outweighs the community.
            words = wording(community.policy.language)
        if command.scope is Scope.COMMUNITY and rights < command.rights:
            return words.toast(f"general.refused_{command.rights.name.lower()}")
        if community is None or invocation.chat != community.chat:
            invocation = replace(invocation, channels=(), place="")
        try:
            reply = await command.run(Call(self._desk, invocation, words, community, rights))
        except InputError as error:
            return Reply((Card((Span(str(error), foreign=True),)),))
        return replace(reply, community_id=community.id) if community and not reply.community_id else reply

    async def _named_community(self, invocation: Invocation, number: str) -> Community | None:
        store, platform = self._desk.store, invocation.platform
        if number:
            valid = number.isascii() and number.isdigit() and len(number) < 10
            community = await store.read(communities.find_by_id, platform, int(number)) if valid else None
        elif invocation.chat is not None:
            community = await store.read(communities.find_by_chat_or_room, platform, invocation.chat)
        else:
            community = None
        return community if community and community.is_set_up else None

    def _within_limit(self, invocation: Invocation) -> bool:
        now, key = self._desk.clock(), f"{invocation.platform} {invocation.user.id}"
        self._forget_old_uses(now)
        recent = [at for at in self._uses.get(key, ()) if now - at < MINUTE]
        if len(recent) >= COMMANDS_A_MINUTE:
            return False
        self._uses[key] = [*recent, now]
        self._uses.move_to_end(key)
        return True

    def _ask_which(
        self, invocation: Invocation, command: Command, theirs: list[Community], words: Wording
    ) -> Reply:
        if not theirs and command.rights > Rights.MEMBER:
            return words.toast(f"general.refused_{command.rights.name.lower()}")
        if not theirs:
            return _with_crisis_lines(words, None, "general.no_community", invocation.pressed)
        token = self._desk.drafts.keep(invocation)
        choices = (Button(clip(one.title, 40), action("which", one, token)) for one in theirs[:MOST_CHOICES])
        return words.reply("general.which_community", *rows(choices, 2))

    def _resume(self, invocation: Invocation) -> Invocation:
        name, _, number = invocation.name.partition(":")
        waiting = self._desk.drafts.find(invocation, invocation.args) if name == "which" else None
        return replace(waiting, name=f"{waiting.name}:{number}") if waiting else invocation


def _with_crisis_lines(words: Wording, community: Community | None, key: str, pressed: bool) -> Reply:
    note = words.spans(key, limit=COMMANDS_A_MINUTE)
    card = Card(lines(crisis_lines(words, community and community.policy), GAP, note))
    return Reply((card,), toast=Card(note).text if pressed else "")
