"""The scenarios' driver for Telegram: the real adapter and library, polling the loopback server."""

import asyncio
from contextlib import ExitStack, suppress

from nightlight.adapters.telegram.standalone import serve_telegram

from tests.bot_api import BotApiServer, eventually

from .world import NAMES, Seen, World


def seen(sent):
    return Seen(sent.text, list(sent.buttons), bool(sent.file), (sent, sent.buttons))


class TelegramWorld(World):
    def __init__(self, folder, detector, **settings):
        super().__init__(folder, detector, **settings)
        self._stack = ExitStack()
        self.server = server = self._stack.enter_context(BotApiServer())
        self.people = {who: server.user(name, started=True) for who, name in NAMES.items()}
        admin, *members = self.people.values()
        self.group = server.group("Night Owls", admins=[admin], members=members)

    async def connect(self):
        server, service = self.server, self.service
        self.serving = asyncio.create_task(serve_telegram(service, server.token, api_url=server.url))
        await eventually(lambda: service.desk.platforms or self.serving.done())
        service.desk.platforms["telegram"].pace = lambda to: 0
        await eventually(lambda: service.desk.platforms["telegram"].listening)

    async def disconnect(self):
        await self.service.stop_sending()
        self.serving.cancel()
        with suppress(asyncio.CancelledError):
            await self.serving

    async def close(self):
        with self._stack:
            await super().close()

    async def settle(self):
        """An update is confirmed only once it has been dealt with."""
        await eventually(lambda: not self.server.unconfirmed)
        await self.service.settle()

    async def say(self, who, text, **fields):
        posted = self.server.say(self.group, self.people[who], text, **fields)
        await self.settle()
        return posted

    async def edit(self, posted, text):
        self.server.edit(posted, text=text)
        await self.settle()

    async def forward(self, who, text):
        origin = {"type": "hidden_user", "date": 1, "sender_user_name": "A Stranger"}
        await self.say(who, text, forward_origin=origin)

    async def command(self, who, name, args=""):
        text = f"/{name} {args}".strip()
        if name != "setup":
            return await self.write(who, text)
        return await self._answers(who, lambda: self.server.say(self.group, self.people[who], text))

    async def write(self, who, text):
        return await self._answers(who, lambda: self.server.write(self.people[who], text))

    async def press(self, who, seen, label):
        sent, buttons = seen.handle
        data = buttons[label]["callback_data"]
        presses = []
        answers = await self._answers(
            who, lambda: presses.append(self.server.press(self.people[who], sent, data=data))
        )
        assert presses[0].answered
        return [Seen(presses[0].toast)] * bool(presses[0].toast) + answers

    async def set_admin(self, who, admin):
        self.server.set_status(self.group, self.people[who], "administrator" if admin else "member")

    def inbox(self, who):
        return [seen(sent) for sent in self.server.inbox(self.people[who])]

    def public(self):
        return [seen(sent) for sent in self.server.inbox(self.group)]

    async def _answers(self, who, act):
        """The new and replaced messages in someone's private chat."""
        before = {sent: sent.edits for sent in self.server.inbox(self.people[who])}
        act()
        await self.settle()
        changed = [sent for sent in self.server.inbox(self.people[who]) if before.get(sent) != sent.edits]
        return [seen(sent) for sent in changed]
