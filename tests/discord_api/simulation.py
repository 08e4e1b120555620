"""The standalone bot inside simcord, which knows when the bot has nothing left to do."""

import simcord
from nightlight.adapters.discord.connection import Connection
from nightlight.adapters.discord.login import intents
from nightlight.adapters.discord.platform import DiscordPlatform
from nightlight.adapters.discord.session import ShardBot, Turnstile

from .people import use_real_time

# simcord waits for every timer that is nearer than this, and cursors are saved after ten seconds.
SETTLE_SECONDS = 8


class _Unhurried(DiscordPlatform):
    def pace(self, to):
        return 0.0


class Simulation:
    def __init__(self, skipped=lambda: 0):
        self.env, self._skipped = None, skipped

    async def connect(self, service):
        """Begin a fresh session. Discord is as the last one left it."""
        self.service = service
        bot = ShardBot(0, 1, intents(), Turnstile(1), None)
        self.platform = _Unhurried(service, bot, lambda guild_id: True)
        service.attach(self.platform)
        self._connection = Connection(self.platform, bot)
        await self._connection.open()
        if self.env is None:
            self.env = simcord.Env(bot, settle_timeout=SETTLE_SECONDS)
            use_real_time(self.env.backend, self._skipped)
            await self.env.start()
        else:
            await self.env.restart_bot(bot)
        await bot.tree.sync()
        await self.settle()

    async def disconnect(self):
        await self.service.stop_sending()
        await self._connection.close()

    async def end(self):
        await self.env.shutdown()
        assert not self.env.errors

    async def settle(self):
        await self.env.settle()
        await self.service.settle()
        await self.env.settle()
