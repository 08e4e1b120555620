"""Sharing a bot with its own handlers. What they ask for stays theirs, and /nl_… is always ours."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from itertools import chain
from typing import Any

from telegram import Update
from telegram.ext import Application, BaseHandler, ConversationHandler

from ...core.card import Card
from ...core.chat import Invocation
from .events import OUR_MARK

type AnyApplication = Application[Any, Any, Any, Any, Any, Any]
type AnyHandler = BaseHandler[Any, Any, Any]

# Ahead of the host's groups, so that none of them can end an update before it is screened.
GROUP = -1_000_000
# A host may serve these from a handler that takes everything.
_EVERY_BOTS = ("message", "help", "start")
_MENTIONED = re.compile(r"(?<![A-Za-z0-9_/])/([a-z]+)")


def is_hosts(application: AnyApplication, update: Update, invocation: Invocation) -> bool:
    """Whether the host has a handler that is meant for a message which Nightlight would answer."""
    if invocation.pressed or update.message is None:
        return False
    name, text = invocation.name, update.message.text or ""
    if name != "message" and text.lower().startswith((f"/{OUR_MARK}", f"/start {OUR_MARK}")):
        return False
    takers = [handler for handler in _handlers(application) if _takes(handler, update)]
    if name in _EVERY_BOTS or not takers:
        return bool(takers)
    # A handler that would take a made-up command as well is a logger, or says "unknown command".
    decoy = update.to_dict()
    decoy["message"]["text"] = f"/{'q' * len(name)}{text[1 + len(name) :]}"
    made_up = Update.de_json(decoy, application.bot)
    return any(not _takes(handler, made_up) for handler in takers)


def renamed(application: AnyApplication, card: Card, ours: Collection[str]) -> Card:
    """Where a card names a command that the host has too, name it so that it reaches Nightlight."""
    clashes = {"help", *_commands(_handlers(application))}.intersection(ours)

    def rename(found: re.Match[str]) -> str:
        return f"/{OUR_MARK}{found[1]}" if found[1] in clashes else found[0]

    body = (
        span if span.foreign or span.link else replace(span, text=_MENTIONED.sub(rename, span.text))
        for span in card.body
    )
    return replace(card, body=tuple(body))


def _handlers(application: AnyApplication) -> list[AnyHandler]:
    return [one for group, handlers in application.handlers.items() if group != GROUP for one in handlers]


def _takes(handler: AnyHandler, update: Update) -> bool:
    try:
        check = handler.check_update(update)
    except Exception:
        # The host meets the same error in its own turn, and its error handlers hear of it then.
        return False
    return check is not None and check is not False


def _commands(handlers: Iterable[AnyHandler]) -> Iterator[str]:
    for handler in handlers:
        if isinstance(handler, ConversationHandler):
            yield from _commands(chain(handler.entry_points, *handler.states.values(), handler.fallbacks))
        yield from getattr(handler, "commands", ())
