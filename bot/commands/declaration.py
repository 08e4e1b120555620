"""How a command is declared, and what it is called with."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from enum import Enum, auto

from ...core.card import Button
from ...core.chat import Invocation, Person, Reply, Rights
from ...core.command import Option
from ...core.community import Community
from ...core.ports import Platform
from ..desk import Desk
from ..wording import Value, Wording, wording


class Scope(Enum):
    # It acts on one community, which the router finds or asks for, and rights there are checked first.
    COMMUNITY = auto()
    # It works with no community, though it is given one where that is plain; it checks rights itself.
    ANYWHERE = auto()


@dataclass(frozen=True)
class Call:
    desk: Desk
    invocation: Invocation
    words: Wording
    found: Community | None
    # OUTSIDER for a command that works anywhere, since nobody has asked the platform.
    rights: Rights

    @property
    def community(self) -> Community:
        assert self.found is not None, "only a command with Scope.COMMUNITY is sure of one"
        return self.found

    @property
    def user(self) -> Person:
        return self.invocation.user

    @property
    def args(self) -> str:
        return self.invocation.args.strip()

    @property
    def platform(self) -> Platform:
        return self.desk.platforms[self.invocation.platform]

    @property
    def now(self) -> float:
        return self.desk.clock()

    def about(self, community: Community) -> Call:
        """The same call for a community as it now stands, in its language."""
        return replace(self, found=community, words=wording(community.policy.language))

    def button(self, label: str, name: str, args: object = "", /, **values: Value) -> Button:
        """A button with the wording under the key `label` that invokes a command in this community."""
        return Button(self.words.text(label, **values), action(name, self.found, args))


@dataclass(frozen=True)
class Command:
    """Its menu text stands under `menu.<name>` in the locales, and an option's under `menu.option.<name>`."""

    name: str
    rights: Rights
    run: Callable[[Call], Awaitable[Reply]]
    scope: Scope = Scope.COMMUNITY
    options: tuple[Option, ...] = ()
    # False for what only buttons and links invoke.
    listed: bool = True
    # False for what a rate limit must never refuse, such as claiming a case during a raid.
    metered: bool = True
    # True if it may be typed in a group that is no community, and then asks which one is meant.
    roams: bool = False


def action(name: str, community: Community | None, args: object = "") -> str:
    """What a button carries: "claim:3 41" is `claim` in community 3 with the arguments "41"."""
    return f"{name}{f':{community.id}' if community else ''} {args}".strip()
