"""The scenarios' driver for Discord, on simcord."""

from tests.discord_api.people import Guild
from tests.discord_api.simulation import Simulation

from .world import NAMES, Seen, World


def seen(shown):
    return Seen(shown.text, list(shown.buttons), bool(shown.message.attachments), shown)


class DiscordWorld(World):
    discord = None

    async def connect(self):
        if self.discord is not None:
            return await self.discord.connect(self.service)
        self.discord = Simulation(lambda: self.skipped)
        await self.discord.connect(self.service)
        self.guild = Guild(self.discord.env.backend)
        self.admins = self.guild.role("Admins", administrator=True)
        self.people = {who: self.guild.member(who, global_name=name) for who, name in NAMES.items()}
        await self.set_admin("admin", True)

    async def disconnect(self):
        await self.discord.disconnect()

    async def close(self):
        await super().close()
        await self.discord.end()

    async def settled(self, result=None):
        await self.discord.settle()
        return result

    async def answers(self, interaction):
        await self.settled()
        answers = self.guild.answers(interaction)
        in_server = interaction.guild_id is not None
        assert not in_server or all(shown.message.is_ephemeral for shown in answers)
        return [seen(shown) for shown in answers]

    async def say(self, who, text):
        return await self.settled(self.guild.say(self.people[who], text))

    async def edit(self, posted, text):
        await self.settled(self.guild.edit(posted, text))

    async def forward(self, who, text):
        elsewhere = Guild(self.guild.backend, "Elsewhere")
        self.guild.backend.add_member(elsewhere.id, self.people[who].id)
        original = elsewhere.say(elsewhere.owner, text)
        await self.settled(self.guild.refer(self.people[who], original, forward=True))

    async def command(self, who, name, args=""):
        options = self.guild.backend.find_command(name, None)["options"]
        texts = [option["name"] for option in options if option["type"] == 3]
        given = dict(zip(texts, args.split(maxsplit=len(texts) - 1), strict=False))
        return await self.answers(self.guild.slash(self.people[who], name, **given))

    async def write(self, who, text):
        channel = self.guild.private(self.people[who])
        before = len(self.guild.posts(channel))
        await self.settled(self.guild.write(self.people[who], text))
        return [seen(shown) for shown in self.guild.posts(channel)[before:]]

    async def press(self, who, seen, label):
        return await self.answers(self.guild.press(self.people[who], seen.handle, label))

    async def set_admin(self, who, admin):
        backend, user = self.guild.backend, self.people[who]
        if admin:
            backend.add_member_role(self.guild.id, user.id, self.admins.id)
        else:
            for role in list(self.guild.model.members[user.id].role_ids):
                backend.remove_member_role(self.guild.id, user.id, role)
        await self.settled()

    def inbox(self, who):
        user, guild = self.people[who], self.guild
        rooms = [room for room in guild.channels_named("nightlight-alerts") if guild.can_see(user, room)]
        posts = [shown for channel in (*rooms, guild.private(user)) for shown in guild.posts(channel)]
        return [seen(shown) for shown in sorted(posts, key=lambda shown: shown.message.id)]

    def public(self):
        return [seen(shown) for shown in self.guild.posts(self.guild.general)]
