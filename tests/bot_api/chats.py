"""The people, groups and messages that the server knows."""

import re
import time
from dataclasses import dataclass, field

ADMIN_RIGHTS = (
    "can_manage_chat can_delete_messages can_manage_video_chats can_restrict_members can_promote_members "
    "can_change_info can_invite_users can_post_stories can_edit_stories can_delete_stories can_pin_messages"
)
_CLICKABLE = re.compile(r"(?<!\w)[@#]\w{2,}|(?<![\w/<>])/[A-Za-z]\w*|\w+://\S+|[\w-]+\.(?:com|org|me)\b")


@dataclass(eq=False)
class User:
    id: int
    name: str
    username: str | None = None
    language: str | None = None
    is_bot: bool = False
    started: bool = False
    blocked: bool = False

    @property
    def json(self):
        optional = {"username": self.username, "language_code": self.language}
        return {"id": self.id, "is_bot": self.is_bot, "first_name": self.name, **present(optional)}

    @property
    def chat(self):
        return {"id": self.id, "type": "private", "first_name": self.name}


@dataclass(eq=False)
class Group:
    id: int
    title: str
    kind: str
    statuses: dict[User, str]
    username: str | None = None
    forum: bool = False
    topics: dict[int, dict] = field(default_factory=dict)
    moved_to: int | None = None

    @property
    def chat(self):
        optional = {"username": self.username, "is_forum": self.forum}
        return {"id": self.id, "type": self.kind, "title": self.title, **present(optional)}

    def has(self, user):
        return self.statuses.get(user, "left") not in ("left", "kicked")

    def member(self, user):
        status = self.statuses.get(user, "left")
        rights = dict.fromkeys(ADMIN_RIGHTS.split(), True)
        more = {
            "creator": {"is_anonymous": False},
            "administrator": {"is_anonymous": False, "can_be_edited": False, **rights},
            "kicked": {"until_date": 0},
        }
        return {"status": status, "user": user.json, **more.get(status, {})}


@dataclass(eq=False)
class Sent:
    """A message from the bot, as it now stands."""

    to: User | Group
    id: int
    text: str = ""
    entities: list = field(default_factory=list)
    keyboard: list = field(default_factory=list)
    topic: int | None = None
    protected: bool = False
    silent: bool = False
    previews: bool = True
    # "photo" or "document", the file's name, and its bytes.
    file: tuple[str, str, bytes] | None = None
    at: float = field(default_factory=time.time)
    edits: int = 0
    pinned: bool = False
    deleted: bool = False
    # It arrived, but a fault kept the bot from learning so.
    in_doubt: bool = False

    @property
    def buttons(self):
        return {button["text"]: button for row in self.keyboard for button in row}

    def styled(self, kind):
        """The stretches of text under entities of one type."""
        return [self._slice(*span) for span in self._spans(kind)]

    @property
    def clickable(self):
        """What Telegram would by itself turn into a mention, hashtag, command or link."""
        inert = [*self._spans("code"), *self._spans("pre")]
        return [
            found[0]
            for found in _CLICKABLE.finditer(self.text)
            if not any(start <= units(self.text[: found.start()]) < end for start, end in inert)
        ]

    def json(self, bot):
        message = {"message_id": self.id, "date": int(self.at), "chat": self.to.chat, "from": bot.json}
        if self.file:
            file = {"file_id": "f", "file_unique_id": "f"}
            photo = self.file[0] == "photo"
            message[self.file[0]] = [{**file, "width": 1, "height": 1}] if photo else file
        markup = self.keyboard and {"inline_keyboard": self.keyboard}
        return message | present({"caption" if self.file else "text": self.text, "reply_markup": markup})

    def _spans(self, kind):
        return [
            (one["offset"], one["offset"] + one["length"]) for one in self.entities if one["type"] == kind
        ]

    def _slice(self, start, end):
        return self.text.encode("utf-16-le")[2 * start : 2 * end].decode("utf-16-le")


@dataclass(eq=False)
class Press:
    """A press of a button, and the bot's answer to it."""

    id: str
    answered: bool = False
    toast: str = ""
    url: str | None = None


def units(text):
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def present(fields):
    return {name: value for name, value in fields.items() if value}
