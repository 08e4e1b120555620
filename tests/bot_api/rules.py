"""The fields and limits that Telegram documents for the methods that the server answers."""

import json
import re
from urllib.parse import urlsplit

from .chats import units


class RefusalError(Exception):
    def __init__(self, status, description, **parameters):
        super().__init__(description)
        self.status, self.description, self.parameters = status, description, parameters


class ViolationError(RefusalError):
    """A request that no correct bot makes."""

    def __init__(self, description):
        super().__init__(400, f"Bad Request: {description}")


_SENDING = "message_thread_id disable_notification protect_content reply_markup reply_parameters parse_mode"
# Required fields, then optional ones.
FIELDS = {
    "getMe": ("", ""),
    "getUpdates": ("", "offset limit timeout allowed_updates"),
    "getWebhookInfo": ("", ""),
    "deleteWebhook": ("", "drop_pending_updates"),
    "setMyCommands": ("commands", "scope language_code"),
    "getChat": ("chat_id", ""),
    "getChatMember": ("chat_id user_id", ""),
    "getChatMemberCount": ("chat_id", ""),
    "getChatAdministrators": ("chat_id", ""),
    "sendMessage": ("chat_id text", f"entities link_preview_options {_SENDING}"),
    "sendPhoto": ("chat_id photo", f"caption caption_entities {_SENDING}"),
    "sendDocument": ("chat_id document", f"caption caption_entities {_SENDING}"),
    "editMessageText": ("chat_id message_id text", "entities link_preview_options reply_markup parse_mode"),
    "deleteMessage": ("chat_id message_id", ""),
    "pinChatMessage": ("chat_id message_id", "disable_notification"),
    "answerCallbackQuery": ("callback_query_id", "text show_alert url cache_time"),
}
_TYPES = {
    int: "chat_id user_id message_id message_thread_id offset limit timeout cache_time",
    bool: "drop_pending_updates disable_notification protect_content show_alert",
    list: "allowed_updates commands entities caption_entities",
    dict: "scope link_preview_options reply_markup reply_parameters",
}
_TYPE_OF = {name: kind for kind, names in _TYPES.items() for name in names.split()}
_STYLES = ("bold", "italic", "underline", "strikethrough", "spoiler")
_ENTITIES = (*_STYLES, "code", "pre", "text_link", "blockquote", "expandable_blockquote")


def require(condition, description):
    if not condition:
        raise ViolationError(description)


def checked(method, form):
    """A request's fields, decoded."""
    required, optional = (set(names.split()) for names in FIELDS[method])
    require(required <= form.keys() <= required | optional, f"{method} does not take {sorted(form)}")
    fields = {name: _decoded(name, value) for name, value in form.items()}
    if method == "answerCallbackQuery":
        require(units(fields.get("text", "")) <= 200, "MESSAGE_TOO_LONG")
    elif "text" in fields:
        require(fields["text"].strip(), "message text is empty")
        _check_text(fields["text"], fields.get("entities", []), 4096)
    _check_text(fields.get("caption", ""), fields.get("caption_entities", []), 1024)
    require(not ("parse_mode" in fields and "entities" in fields), "parse_mode overrides entities")
    require(1 <= fields.get("limit", 1) <= 100, "limit is out of range")
    require(re.fullmatch("([a-z]{2})?", fields.get("language_code", "")), "invalid language code")
    _check_keyboard(fields.get("reply_markup", {"inline_keyboard": []})["inline_keyboard"])
    require(len(fields.get("commands", [])) <= 100, "BOT_COMMANDS_TOO_MUCH")
    for command in fields.get("commands", []):
        require(re.fullmatch("[a-z0-9_]{1,32}", command["command"]), "BOT_COMMAND_INVALID")
        require(1 <= len(command["description"]) <= 256, "BOT_COMMAND_DESCRIPTION_INVALID")
    return fields


def _decoded(name, value):
    if name not in _TYPE_OF:
        return value
    try:
        value = json.loads(value)
    except ValueError:
        raise ViolationError(f"cannot parse {name}") from None
    require(type(value) is _TYPE_OF[name], f"{name} has the wrong type")
    return value


def _check_text(text, entities, limit):
    require(units(text) <= limit, "message is too long")
    require(len(entities) <= 100, "ENTITIES_TOO_LONG")
    edges = {0, total := 0} | {total := total + units(character) for character in text}
    spans = [(one["offset"], one["offset"] + one["length"], one["type"]) for one in entities]
    for start, end, kind in spans:
        require(kind in _ENTITIES, "unsupported entity type")
        require(start < end and {start, end} <= edges, "an entity begins or ends outside a character")
        if kind in ("code", "pre"):
            overlapping = {other for left, right, other in spans if left < end and start < right}
            require(not overlapping & {*_STYLES, "text_link"}, "code cannot be combined with that entity")
    for entity in entities:
        if entity["type"] == "text_link":
            _check_url(entity["url"])


def _check_keyboard(rows):
    require(all(len(row) <= 8 for row in rows) and sum(map(len, rows)) <= 100, "REPLY_MARKUP_TOO_LONG")
    for button in (button for row in rows for button in row):
        require(button.get("text") and len(button) == 2, "a button takes a text and exactly one action")
        if "url" in button:
            _check_url(button["url"])
        else:
            require(1 <= len(button["callback_data"].encode()) <= 64, "BUTTON_DATA_INVALID")


def _check_url(url):
    """No violation, since Telegram does not document which addresses it takes."""
    parts = urlsplit(url)
    if parts.scheme != "tg" and not (parts.scheme in ("http", "https") and "." in (parts.hostname or "")):
        raise RefusalError(400, f"Bad Request: URL '{url}' is invalid: Wrong HTTP URL")
