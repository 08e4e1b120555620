"""Messages as Telegram Desktop and DiscordChatExporter write them in JSON."""

from typing import Any

type Json = dict[str, Any]

# The exporter words these itself, under a member's name.
_DISCORD_NOTICES = (
    "RecipientAdd",
    "RecipientRemove",
    "Call",
    "ChannelNameChange",
    "ChannelIconChange",
    "ChannelPinnedMessage",
    "GuildMemberJoin",
    "ThreadCreated",
)


def telegram_message(message: Json, chat: Json) -> Json:
    text = message.get("text")
    if isinstance(text, list):  # Formatted text comes in pieces.
        text = "".join(str(piece.get("text", "") if isinstance(piece, dict) else piece) for piece in text)
    has_links = str(chat.get("type")).endswith(("supergroup", "channel"))
    return {
        "text": text,
        "time": message.get("date"),
        "repost": "forwarded_from" in message,
        "user": message.get("from"),
        "account": message.get("from_id"),
        "source": chat.get("name"),
        "link": f"https://t.me/c/{chat.get('id')}/{message.get('id')}" if has_links else None,
    }


def discord_message(message: Json, chat: Json) -> Json:
    own, forwarded = message.get("content"), _inside(message, "forwardedMessage", "content")
    guild, channel = chat.get("guild.id"), chat.get("channel.name")
    place = f"{'@me' if guild == '0' else guild}/{chat.get('channel.id')}"
    return {
        "text": None if message.get("type") in _DISCORD_NOTICES else own or forwarded,
        "time": message.get("timestamp"),
        "repost": bool(forwarded and not own),
        "user": _inside(message, "author", "name"),
        "account": _inside(message, "author", "id"),
        "source": channel and f"#{channel}",
        "link": guild and f"https://discord.com/channels/{place}/{message.get('id')}",
    }


def _inside(message: Json, outer: str, inner: str) -> Any:
    value = message.get(outer)
    return value.get(inner) if isinstance(value, dict) else None
