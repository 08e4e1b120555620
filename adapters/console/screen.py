"""Drawing cards in the terminal, with a number for each button."""

from pathlib import Path

from rich.console import Console
from rich.panel import Panel
from rich.text import Text

from ...core.card import Style
from ..report.findings import printable
from .platform import Shown

_STYLES = {Style.PLAIN: "", Style.BOLD: "bold", Style.SPOILER: "reverse", Style.QUOTE: "italic"}
WIDTH = 78


class Screen:
    def __init__(self, attachments: Path) -> None:
        self.console = Console(highlight=False)
        self._attachments = attachments
        # By number. A button keeps its number when its card is drawn again.
        self.buttons: list[tuple[Shown, str]] = []

    def draw(self, message: Shown) -> None:
        card = message.card
        text = Text()
        for span in card.body:
            text.append(printable(span.text), _STYLES[span.style])
        if card.attachment:
            file = self._attachments / f"{message.id}-{card.attachment.name}"
            file.write_bytes(card.attachment.data)
            text.append(f"\n{file}", "underline")
        for place, button in enumerate(button for row in card.buttons for button in row if button.action):
            text.append("  " if place else "\n\n")
            text.append(f"[{self._number(message, button.action)}]\u00a0{button.label}", "bold cyan")
        where = f"private, to the {message.to.id}" if message.to.private else "pinned in the community"
        title = f"{where}{' (updated)' * message.edited}"
        colour = "magenta" if message.to.private else "blue"
        width = min(WIDTH, self.console.width)
        self.console.print(Panel(text, title=title, title_align="left", border_style=colour, width=width))

    def note(self, text: str) -> None:
        self.console.print(Text(printable(text), "dim"))

    def _number(self, message: Shown, action: str) -> int:
        for number, (on, known) in enumerate(self.buttons, 1):
            if (on.id, known) == (message.id, action):
                return number
        self.buttons.append((message, action))
        return len(self.buttons)
