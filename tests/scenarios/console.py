"""The scenarios' driver for the console."""

from dataclasses import replace

from nightlight.adapters.console.platform import ConsolePlatform
from nightlight.core.chat import Address, Person, Rights

from .world import NAMES, Seen, World


def seen(message):
    card = message.card
    return Seen(
        card.text, [button.label for row in card.buttons for button in row], bool(card.attachment), message
    )


class ConsoleWorld(World):
    platform = None

    async def connect(self):
        if self.platform is None:
            people = {who: (Person(who, name), Rights.MEMBER) for who, name in NAMES.items()}
            self.platform = ConsolePlatform(self.service, self.clock, people)
            await self.set_admin("admin", True)
        self.platform.host = self.service
        self.service.attach(self.platform)

    async def disconnect(self):
        await self.service.stop_sending()

    async def post(self, *messages):
        await self.service.screen(messages)
        await self.service.settle()
        return messages[-1]

    async def say(self, who, text, **fields):
        return await self.post(replace(self.platform.message(who, text), **fields))

    async def edit(self, posted, text):
        await self.post(replace(posted, text=text))

    async def forward(self, who, text):
        await self.say(who, "", borrowed=text)

    async def command(self, who, name, args=""):
        return await self._settled(await self.platform.command(who, name, args))

    async def write(self, who, text):
        return await self.command(who, "message", text)

    async def press(self, who, seen, label):
        action = next(
            button.action for row in seen.handle.card.buttons for button in row if button.label == label
        )
        return await self._settled(await self.platform.press(who, seen.handle, action))

    async def set_admin(self, who, admin):
        self.platform.people[who] = (self.platform.people[who][0], Rights.ADMIN if admin else Rights.MEMBER)

    def inbox(self, who):
        return [seen(message) for message in self.platform.shown.values() if message.to == Address(who)]

    def public(self):
        return [seen(message) for message in self.platform.shown.values() if not message.to.private]

    async def _settled(self, answers):
        await self.service.settle()
        return [seen(answer) for answer in answers]
