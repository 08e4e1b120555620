"""The real `nightlight run`, against the loopback server."""

from tests.bot_api.process import BotProcess

from .server import eventually


class DiscordProcess(BotProcess):
    def __init__(self, server, folder, *, name="bot", **settings):
        super().__init__(server, folder, name=name, **settings)
        del self.settings["telegram_token"], self.settings["telegram_api_url"]
        self.settings = {"discord_token": server.token, "discord_api_url": server.url} | self.settings

    def start(self, **_):
        # The server shares the test's event loop, so nothing may wait here.
        return super().start(wait=False)

    async def logs(self, line, times=1):
        await eventually(lambda: self.log.count(line) >= times or self.process.poll() is not None)
        assert self.log.count(line) >= times, self.log

    async def ended(self):
        await eventually(lambda: self.process.poll() is not None)
        return self.process.returncode


async def set_up(guild, admin=None):
    """Send /setup as soon as it is published, and wait for its answers."""
    await eventually(lambda: guild.backend.find_command("setup", None))
    interaction = guild.slash(admin or guild.owner, "setup")
    await eventually(lambda: len(guild.answers(interaction)) == 2)
