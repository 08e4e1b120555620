"""A card as the arguments of discord.py's send and edit methods."""

import io
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile
from typing import Any

import discord

from ...core.card import Card, Span, Style
from .markdown import length, markdown

CONTENT_LIMIT = 2000
EMBED_LIMIT = 4096
HEADLINE_LIMIT = 200
LABEL_LIMIT = 80

# The number is a button's place on its card: Discord refuses two with the same id.
_BUTTON_ID = re.compile(r"nightlight:\d+:(.+)", re.DOTALL)


class Renderer:
    """`group` is the slash command under which a plugin's `commands` stand."""

    def __init__(self, commands: Sequence[str], group: str | None = None) -> None:
        self._group = group
        self._command = re.compile(rf"(?<![A-Za-z0-9/.])/({'|'.join(commands)})(?![A-Za-z])")

    def to_send(self, card: Card, *, notifies: bool = True) -> dict[str, Any]:
        given = {name: value for name, value in self._parts(card, notifies).items() if value is not None}
        return given | {"files": _files(card), "silent": card.silent}

    def to_edit(self, card: Card, *, notifies: bool = True) -> dict[str, Any]:
        return self._parts(card, notifies) | {"attachments": _files(card)}

    def _parts(self, card: Card, notifies: bool) -> dict[str, Any]:
        body = [self._with_group(span) for span in card.body]
        # A mention notifies only from the content, never from an embed.
        pings = "".join(f" <@&{role}>" for role in card.ping)
        content, embed = markdown(body) + pings, None
        # A push notification shows the content if there is any, and need not honour a spoiler.
        hides = notifies and any(span.style is Style.SPOILER for span in body)
        if hides or length(content) > CONTENT_LIMIT:
            headline, rest = _split_headline(body)
            content = (markdown(headline) or "🌙") + pings
            embed = discord.Embed(description=markdown(rest, EMBED_LIMIT))
        roles = [discord.Object(role) for role in card.ping]
        return {
            "content": content,
            "embed": embed,
            "view": _view(card),
            "allowed_mentions": discord.AllowedMentions(
                everyone=False, users=False, roles=roles or False, replied_user=False
            ),
        }

    def _with_group(self, span: Span) -> Span:
        if self._group is None or span.foreign:
            return span
        return replace(span, text=self._command.sub(rf"/{self._group} \1", span.text))


def pressed_action(interaction: discord.Interaction) -> str | None:
    """The action of the button that was pressed, if it is one of ours. No state is needed to read it."""
    found = _BUTTON_ID.fullmatch(str((interaction.data or {}).get("custom_id", "")))
    return found[1] if found else None


def _split_headline(body: list[Span]) -> tuple[list[Span], list[Span]]:
    """The first line and the rest, if that line is short and hides nothing."""
    line = list(takewhile(lambda span: span.text != "\n", body))
    rest = body[len(line) + 1 :]
    plain = all(span.style in (Style.PLAIN, Style.BOLD) for span in line)
    return (line, rest) if rest and plain and length(markdown(line)) <= HEADLINE_LIMIT else ([], body)


def _view(card: Card) -> discord.ui.View | None:
    if not any(card.buttons):
        return None
    view = discord.ui.View(timeout=None)
    for row, buttons in enumerate(card.buttons[:5]):
        for button in buttons[:5]:
            custom_id = None if button.url else f"nightlight:{len(view.children)}:{button.action}"
            label = button.label[:LABEL_LIMIT]
            view.add_item(discord.ui.Button(label=label, custom_id=custom_id, url=button.url, row=row))
    # discord.py keeps every view that is still running, and these need no keeping.
    view.stop()
    return view


def _files(card: Card) -> list[discord.File]:
    return [discord.File(io.BytesIO(card.attachment.data), card.attachment.name)] if card.attachment else []
