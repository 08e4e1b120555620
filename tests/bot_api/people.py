"""What people do on Telegram, and the updates that the bot gets for it."""

import json
import re
import threading
import time
from collections import Counter, defaultdict, deque
from itertools import count

from .chats import Group, Press, User, present, units

_COMMAND = re.compile(r"/[A-Za-z0-9_]+(@\w+)?")
_PLACEHOLDER = {"id": 1087968824, "is_bot": True, "first_name": "Group"}


class People:
    """Safe to call from any thread."""

    def __init__(self):
        self.bot = User(7000001, "Nightlight", "nightlight_test_bot", is_bot=True)
        self.privacy_mode = True
        # Empty stands for every type.
        self.allowed_updates = []
        self.chats = {self.bot.id: self.bot}
        self.presses = {}
        # Everything that the bot has sent, in order, deleted or not.
        self.sent = []
        # Updates that the bot has yet to confirm, as their id and JSON, and the number that it has.
        self.unconfirmed = deque()
        self.confirmed = 0
        self.last_update_id = 1000
        self.lock = threading.RLock()
        self._inboxes = defaultdict(list)
        self._message_ids = Counter()
        self._ids = count(5_550_000_001)

    def user(self, name, *, username=None, language=None, started=False):
        user = User(next(self._ids), name, username, language, started=started)
        self.chats[user.id] = user
        return user

    def group(self, title, *, admins=(), members=(), bot="administrator", kind="supergroup", **more):
        statuses = dict.fromkeys(members, "member") | dict.fromkeys(admins, "administrator")
        statuses |= dict.fromkeys(admins[:1], "creator") | {self.bot: bot}
        number = next(self._ids) + (10**12 if kind == "supergroup" else 0)
        self.chats[-number] = Group(-number, title, kind, statuses, **more)
        return self.chats[-number]

    def inbox(self, chat):
        """What the bot has sent to a person or group, and not deleted."""
        with self.lock:
            return [sent for sent in self._inboxes[chat.id] if not sent.deleted]

    def say(self, group, sender, text=None, *, topic=None, **fields):
        """Post in a group, joining it if need be. A sender that is a chat's JSON posts anonymously."""
        if isinstance(sender, User):
            group.statuses.setdefault(sender, "member")
        else:
            fields |= {"from": _PLACEHOLDER, "sender_chat": sender}
        if topic:
            root = {"reply_to_message": group.topics[topic]}
            fields = {"message_thread_id": topic, "is_topic_message": True, **root, **fields}
        message = self._message(group, sender, text, fields)
        if self._hears(group, message):
            self.push(message=message)
        return message

    def write(self, user, text=None, **fields):
        """Write to the bot in private, which starts it."""
        user.started, user.blocked = True, False
        message = self._message(user, user, text, fields)
        self.push(message=message)
        return message

    def follow(self, user, link):
        """Open a t.me link to the bot, and press Start."""
        payload = re.fullmatch(rf"https://t\.me/{self.bot.username}\?start=([A-Za-z0-9_-]{{1,64}})", link)
        assert payload, f"not a Start link: {link}"
        return self.write(user, f"/start {payload[1]}")

    def edit(self, message, **fields):
        edited = message | fields | {"edit_date": int(time.time())}
        if self._hears(self.chats[message["chat"]["id"]], edited):
            self.push(edited_message=edited)
        return edited

    def press(self, user, sent, label=None, *, data=None):
        press = Press(str(next(self._ids)))
        self.presses[press.id] = press
        query = {"id": press.id, "from": user.json, "chat_instance": "1", "message": sent.json(self.bot)}
        self.push(callback_query=query | {"data": data or sent.buttons[label]["callback_data"]})
        return press

    def open_topic(self, group, user, name):
        root = self.say(group, user, forum_topic_created={"name": name, "icon_color": 7322096})
        group.topics[root["message_id"]] = root
        return root["message_id"]

    def set_status(self, group, user, status):
        before = group.member(user)
        group.statuses[user] = status
        if user is self.bot:
            change = {"old_chat_member": before, "new_chat_member": group.member(user)}
            actor = next(iter(group.statuses)).json
            self.push(my_chat_member={"chat": group.chat, "from": actor, "date": int(time.time()), **change})

    def upgrade(self, group, *, announce=True):
        """Turn a basic group into a supergroup. The bot first hears that it has left the old one."""
        with self.lock:
            new = self.group(group.title)
            new.statuses, group.moved_to = dict(group.statuses), new.id
            self.set_status(group, self.bot, "left")
            if announce:
                actor = next(iter(group.statuses))
                self.push(message=self._message(group, actor, None, {"migrate_to_chat_id": new.id}))
                self.push(message=self._message(new, actor, None, {"migrate_from_chat_id": group.id}))
            return new

    def push(self, **content):
        """Queue an update of any shape, if the bot has asked for its type."""
        with self.lock:
            if not self.allowed_updates or content.keys() & set(self.allowed_updates):
                self.last_update_id += 1
                update = json.dumps({"update_id": self.last_update_id, **content})
                self.unconfirmed.append((self.last_update_id, update))
                self.wake()

    def wake(self):
        """Called for each new update."""

    def next_message_id(self, chat):
        with self.lock:
            self._message_ids[chat.id] += 1
            return self._message_ids[chat.id]

    def deliver(self, sent):
        self.sent.append(sent)
        self._inboxes[sent.to.id].append(sent)

    def _message(self, chat, sender, text, fields):
        command = _COMMAND.match(text or "")
        entities = command and [{"type": "bot_command", "offset": 0, "length": units(command[0])}]
        author = sender.json if isinstance(sender, User) else None
        head = {"message_id": self.next_message_id(chat), "date": int(time.time()), "chat": chat.chat}
        return head | present({"from": author, "text": text, "entities": entities}) | fields

    def _hears(self, chat, message):
        if isinstance(chat, User):
            return True
        if not chat.has(self.bot):
            return False
        if not self.privacy_mode or chat.statuses[self.bot] == "administrator":
            return True
        command = _COMMAND.match(message.get("text", ""))
        replied_to = message.get("reply_to_message", {}).get("from", {}).get("id")
        return replied_to == self.bot.id or bool(command and command[1] in (None, f"@{self.bot.username}"))
