"""What Nightlight shows, described without any platform's markup."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto

# Telegram allows 64, of which its adapter takes a few to tell our buttons from a host bot's.
MAX_ACTION_BYTES = 60


class Style(Enum):
    PLAIN = auto()
    BOLD = auto()
    # Hidden until tapped, which also keeps it out of a lock-screen preview.
    SPOILER = auto()
    # A block of someone's words, on lines of its own.
    QUOTE = auto()


@dataclass(frozen=True, slots=True)
class Span:
    """A run of literal text. An adapter never reads markup in it."""

    text: str
    style: Style = Style.PLAIN
    link: str | None = None
    # Someone else wrote it, so a client must not turn it into a mention, command or link.
    foreign: bool = False


@dataclass(frozen=True, slots=True)
class Button:
    """A press comes back as an invocation of `action`, unless the button opens `url`."""

    label: str
    action: str = ""
    url: str | None = None

    def __post_init__(self) -> None:
        if len(self.action.encode()) > MAX_ACTION_BYTES:
            raise ValueError(f"a button's action is limited to {MAX_ACTION_BYTES} bytes")


@dataclass(frozen=True, slots=True)
class Attachment:
    """A PNG chart or another file."""

    name: str
    data: bytes


@dataclass(frozen=True, slots=True)
class Card:
    """One message: its text, at most five rows of at most five buttons, and perhaps a file."""

    body: tuple[Span, ...]
    buttons: tuple[tuple[Button, ...], ...] = ()
    attachment: Attachment | None = None
    # The only roles that the message may notify.
    ping: tuple[str, ...] = ()
    silent: bool = False

    @property
    def text(self) -> str:
        return "".join(span.text for span in self.body)


def lines(*parts: Iterable[Span]) -> tuple[Span, ...]:
    """Put each part on a line of its own, leaving out the empty ones."""
    body: list[Span] = []
    for part in map(tuple, parts):
        if part:
            body += [Span("\n"), *part] if body else part
    return tuple(body)


def rows(buttons: Iterable[Button], width: int) -> tuple[tuple[Button, ...], ...]:
    flat = tuple(buttons)
    return tuple(flat[start : start + width] for start in range(0, len(flat), width))


# Gives `lines` a blank line.
GAP = (Span(""),)
