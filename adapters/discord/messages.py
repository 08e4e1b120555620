"""A message in a server, as Nightlight reads it."""

import re

import discord

from ...core.chat import Message
from . import NAME
from .authors import Authors
from .channels import lineage, place_name

_WRITTEN = (discord.MessageType.default, discord.MessageType.reply)
_QUOTE = re.compile(r"^ *(?:>>> ((?s:.*))|> (.*))", re.MULTILINE)
_EMOJI = re.compile(r"<a?(:\w+:)\d+>")


def to_message(message: discord.Message, authors: Authors) -> Message | None:
    """None if it holds nobody's words."""
    source = authors.source(message) if message.type in _WRITTEN else None
    if source is None or message.guild is None:
        return None
    reference = message.reference
    forwarded = "\n".join(snapshot.content for snapshot in message.message_snapshots)
    if forwarded:
        text, borrowed = message.content, forwarded
        borrowed_from = authors.writer_of(reference and reference.message_id)
    else:
        text, borrowed, borrowed_from = _split_quotes(message, source.author.id)
    text = "\n".join(filter(None, (_title(message), text, message.poll and message.poll.question)))
    if not (text or borrowed):
        return None
    replied = reference.message_id if reference and message.type is discord.MessageType.reply else None
    return Message(
        NAME,
        str(message.guild.id),
        str(source.message_id),
        source.author,
        _EMOJI.sub(r"\1", text),
        (message.edited_at or message.created_at).timestamp(),
        channels=lineage(message.channel),
        place=place_name(message.channel),
        link=message.jump_url,
        borrowed=_EMOJI.sub(r"\1", borrowed),
        borrowed_from=borrowed_from,
        reply_to=str(authors.screened_as(replied)) if replied else None,
    )


def is_forum_post(channel: object) -> bool:
    return isinstance(channel, discord.Thread) and isinstance(channel.parent, discord.ForumChannel)


def _title(message: discord.Message) -> str:
    """A forum post's first message has the id of its thread."""
    channel = message.channel
    starts = isinstance(channel, discord.Thread) and is_forum_post(channel) and channel.id == message.id
    return str(channel) if starts else ""


def _split_quotes(message: discord.Message, sender: str) -> tuple[str, str, str | None]:
    """The sender's own words, the quoted ones, and whose those are."""
    quotes = [block or line for block, line in _QUOTE.findall(message.content)]
    if not quotes:
        return message.content, "", None
    own, quoted = _QUOTE.sub("", message.content).strip(), "\n".join(quotes)
    answered = message.reference and message.reference.resolved
    if isinstance(answered, discord.Message) and all(quote.strip() in answered.content for quote in quotes):
        return own, quoted, str(answered.author.id)
    # With nothing beside it, a quote is only a way of writing.
    return (own, quoted, sender) if own else (quoted, "", None)
