"""A command as an adapter needs it to build its menus."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto

from .chat import Rights


class OptionKind(Enum):
    TEXT = auto()
    CHANNEL = auto()
    ROLE = auto()
    PERSON = auto()


@dataclass(frozen=True, slots=True)
class Option:
    """An optional argument. Text options are joined by spaces, in order, into `args`; the rest are picks."""

    name: str
    kind: OptionKind = OptionKind.TEXT
    suggestions: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class MenuEntry:
    name: str
    rights: Rights
    options: tuple[Option, ...]
    # By language ("en", "zh-Hans", "zh-Hant"); each at most 100 characters.
    descriptions: Mapping[str, str]
    option_descriptions: Mapping[str, Mapping[str, str]]
