"""What each Bot API method does, getUpdates aside."""

import time
from collections import defaultdict, deque

from .chats import Group, Sent, present
from .people import People
from .rules import RefusalError

GIFTS = "unlimited_gifts limited_gifts unique_gifts premium_subscription gifts_from_channels"


class Methods(People):
    def __init__(self):
        super().__init__()
        self.webhook = ""
        # Command names, by scope and language.
        self.menus = {}
        self.enforce_rates = False
        # Messages that were refused for going over a rate limit.
        self.throttled = 0
        self._recent = defaultdict(lambda: deque(maxlen=30))

    def getMe(self):
        return self.bot.json | {"can_join_groups": True, "can_read_all_group_messages": not self.privacy_mode}

    def getWebhookInfo(self):
        info = {"url": self.webhook, "has_custom_certificate": False}
        info["pending_update_count"] = len(self.unconfirmed)
        return info | present({"allowed_updates": self.allowed_updates})

    def deleteWebhook(self, drop_pending_updates=False):
        self.webhook = ""
        if drop_pending_updates:
            self.unconfirmed.clear()
        return True

    def setMyCommands(self, commands, scope=None, language_code=""):
        self.menus[scope["type"] if scope else "default", language_code] = [
            one["command"] for one in commands
        ]
        return True

    def getChat(self, chat_id):
        gifts = dict.fromkeys(GIFTS.split(), False)
        looks = {"accent_color_id": 0, "max_reaction_count": 11, "accepted_gift_types": gifts}
        return self._reach(chat_id).chat | looks

    def getChatMember(self, chat_id, user_id):
        group = self._reach(chat_id)
        if user_id not in self.chats:
            raise RefusalError(400, "Bad Request: user not found")
        return group.member(self.chats[user_id])

    def getChatMemberCount(self, chat_id):
        group = self._reach(chat_id)
        return sum(map(group.has, list(group.statuses)))

    def getChatAdministrators(self, chat_id):
        group = self._reach(chat_id)
        staff = [
            user for user, status in list(group.statuses.items()) if status in ("creator", "administrator")
        ]
        return [group.member(user) for user in staff]

    def sendMessage(self, chat_id, text, entities=(), link_preview_options=None, **options):
        previews = not (link_preview_options or {}).get("is_disabled")
        return self._send(chat_id, options, text=text, entities=list(entities), previews=previews)

    def sendPhoto(self, chat_id, photo, **options):
        if not photo[1].startswith((b"\x89PNG", b"\xff\xd8")):
            raise RefusalError(400, "Bad Request: IMAGE_PROCESS_FAILED")
        return self._send_file(chat_id, ("photo", *photo), **options)

    def sendDocument(self, chat_id, document, **options):
        return self._send_file(chat_id, ("document", *document), **options)

    def editMessageText(self, chat_id, message_id, text, entities=(), reply_markup=None, **_):
        sent = self._find(chat_id, message_id, "edit")
        content = (text, list(entities), reply_markup["inline_keyboard"] if reply_markup else [])
        if sent.file:
            raise RefusalError(400, "Bad Request: there is no text in the message to edit")
        if content == (sent.text, sent.entities, sent.keyboard):
            raise RefusalError(400, "Bad Request: message is not modified")
        self._count_against_rates(sent.to)
        sent.text, sent.entities, sent.keyboard = content
        sent.edits += 1
        return sent.json(self.bot)

    def deleteMessage(self, chat_id, message_id):
        self._find(chat_id, message_id, "delete").deleted = True
        return True

    def pinChatMessage(self, chat_id, message_id, **_):
        sent = self._find(chat_id, message_id, "pin")
        if isinstance(sent.to, Group) and sent.to.statuses[self.bot] != "administrator":
            raise RefusalError(400, "Bad Request: not enough rights to manage pinned messages in the chat")
        sent.pinned = True
        self.say(sent.to, self.bot, pinned_message=sent.json(self.bot))
        return True

    def answerCallbackQuery(self, callback_query_id, text="", url=None, **_):
        press = self.presses.get(callback_query_id)
        if press is None or press.answered:
            raise RefusalError(400, "Bad Request: query is too old or query ID is invalid")
        press.toast, press.url, press.answered = text, url, True
        return True

    def _send_file(self, chat_id, file, caption="", caption_entities=(), **options):
        return self._send(
            chat_id, options, file=file, text=caption, entities=list(caption_entities), previews=False
        )

    def _send(self, chat_id, options, **content):
        chat, topic = self._reach(chat_id), options.get("message_thread_id")
        if topic and topic not in getattr(chat, "topics", ()):
            raise RefusalError(400, "Bad Request: message thread not found")
        self._count_against_rates(chat)
        sent = Sent(chat, self.next_message_id(chat), topic=topic, **content)
        sent.keyboard = options.get("reply_markup", {}).get("inline_keyboard", [])
        sent.protected = options.get("protect_content", False)
        sent.silent = options.get("disable_notification", False)
        self.deliver(sent)
        return sent.json(self.bot)

    def _reach(self, chat_id):
        chat = self.chats.get(chat_id)
        if chat is None:
            raise RefusalError(400, "Bad Request: chat not found")
        if isinstance(chat, Group):
            if chat.moved_to:
                upgraded = "Bad Request: group chat was upgraded to a supergroup chat"
                raise RefusalError(400, upgraded, migrate_to_chat_id=chat.moved_to)
            if not chat.has(self.bot):
                raise RefusalError(403, f"Forbidden: bot was kicked from the {chat.kind} chat")
        elif chat.blocked:
            raise RefusalError(403, "Forbidden: bot was blocked by the user")
        elif not chat.started:
            raise RefusalError(403, "Forbidden: bot can't initiate conversation with a user")
        return chat

    def _find(self, chat_id, message_id, deed):
        found = next((sent for sent in self.inbox(self._reach(chat_id)) if sent.id == message_id), None)
        if found is None:
            raise RefusalError(400, f"Bad Request: message to {deed} not found")
        return found

    def _count_against_rates(self, chat):
        """30 a second in all, 20 a minute in a group, and one a second in a chat after a short burst."""
        if not self.enforce_rates:
            return
        now = time.monotonic()
        limits = [(None, 30, 1), (chat.id, 5, 1), (chat.id, 15, 10)]
        for key, most, seconds in limits + [(chat.id, 20, 60)] * isinstance(chat, Group):
            recent = self._recent[key]
            if len(recent) >= most and now - recent[-most] < seconds:
                self.throttled += 1
                wait = int(recent[-most] + seconds - now) + 1
                raise RefusalError(429, f"Too Many Requests: retry after {wait}", retry_after=wait)
        self._recent[None].append(now)
        self._recent[chat.id].append(now)
