"""Who wrote something, and what they are to a group."""

from ...core.chat import Person, Rights
from .api import Json
from .utf16 import cut


def person(user: Json) -> Person:
    name = cut(" ".join(filter(None, (user.get("first_name"), user.get("last_name")))))
    if username := user.get("username"):
        return Person(str(user["id"]), name, f"@{username}", f"https://t.me/{username}")
    return Person(str(user["id"]), name, None, f"tg://user?id={user['id']}")


def author_of(message: Json) -> Person | None:
    """None for a bot. With `sender_chat` set, `from` is one placeholder shared by everyone anonymous."""
    sender = message.get("sender_chat")
    if not sender:
        return None if message["from"].get("is_bot") else person(message["from"])
    signature = cut(message.get("author_signature") or "")
    # Any admin may be behind the group's name or its channel's posts. A member's own channel is just them.
    shared = sender["id"] == message["chat"]["id"] or message.get("is_automatic_forward")
    which = f"signed {signature}" if signature else f"message {message['message_id']}" if shared else "owner"
    title, username = cut(sender.get("title", "")), sender.get("username")
    name = f"{signature} ({title})" if signature else title
    return Person(f"chat {sender['id']} {which}", name, username and f"@{username}", anonymous=True)


def rights_in(member: Json) -> Rights:
    if member["status"] in ("creator", "administrator"):
        return Rights.ADMIN
    present = member["status"] == "member" or (member["status"] == "restricted" and member.get("is_member"))
    return Rights.MEMBER if present else Rights.OUTSIDER
