"""NIGHTLIGHT_PROXY carries the real process's connections."""

import asyncio
import base64
from contextlib import closing, suppress
from urllib.parse import urlsplit

import pytest
from nightlight.bot.settings import load_settings
from nightlight.core.errors import ConfigError

from tests.bot_api import BotApiServer, eventually
from tests.bot_api.process import BotProcess, set_up
from tests.discord_api.server import DiscordServer
from tests.scenarios.world import RISK
from tests.web.site import Site

PASSWORD = base64.b64encode(b"me:hunter2")


class Proxy:
    """An HTTP proxy with a password. It reaches only the ports in `allowed`, on loopback."""

    def __init__(self, *allowed):
        self.allowed, self.carried = {urlsplit(url).port for url in allowed}, bytearray()

    async def __call__(self, reader, writer):
        with closing(writer), suppress(OSError, EOFError):
            head = await reader.readuntil(b"\r\n\r\n")
            method, target, _ = head.decode().split(" ", 2)
            port = urlsplit(target if "//" in target else f"//{target}").port
            if PASSWORD not in head or port not in self.allowed:
                return
            far_reader, far_writer = await asyncio.open_connection("127.0.0.1", port)
            self.carried += head
            if method == "CONNECT":
                writer.write(b"HTTP/1.1 200 OK\r\n\r\n")
            else:
                far_writer.write(head)
            await asyncio.gather(self._pipe(reader, far_writer), self._pipe(far_reader, writer))

    async def _pipe(self, reader, writer):
        with closing(writer):
            while chunk := await reader.read(2**16):
                self.carried += chunk
                writer.write(chunk)


async def test_telegram_discord_and_the_encoders_download_go_through_it(tmp_path, monkeypatch):
    async with DiscordServer() as discord:
        with BotApiServer() as telegram, Site() as hub:
            proxy = Proxy(telegram.url, discord.url, discord.gateway.url, hub.url)
            listener = await asyncio.start_server(proxy, "127.0.0.1", 0)
            # By a name that the process's NO_PROXY does not list.
            monkeypatch.setenv("HF_ENDPOINT", f"http://localhost:{hub.server_port}")
            monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
            monkeypatch.delenv("no_proxy", raising=False)
            settings = {
                "proxy": f"http://me:hunter2@127.0.0.1:{listener.sockets[0].getsockname()[1]}",
                "discord_token": discord.token,
                "discord_api_url": discord.url,
                "encoder": "on",
                "encoder_dir": tmp_path / "encoder",
            }
            bot = BotProcess(telegram, tmp_path, **settings).start(wait=False)
            try:
                admin = telegram.user("Ann")
                group = telegram.group("Garden", admins=[admin])
                await eventually(lambda: "Polling Telegram" in bot.log and discord.gateway.shards, 90)
                await asyncio.to_thread(set_up, telegram, group, admin)
                telegram.say(group, telegram.user("Zed"), RISK)
                await eventually(lambda: any("case #1" in sent.text for sent in telegram.inbox(admin)))
            finally:
                bot.kill()
                listener.close()
    for sign in ("/getUpdates", "/sendMessage", "/users/@me", "websocket", "all-MiniLM"):
        assert sign.encode() in proxy.carried, sign
    assert "hunter2" not in bot.log


@pytest.mark.parametrize("address", ["127.0.0.1:7890", "socks5://me:hunter2@127.0.0.1:1080", "http://"])
def test_an_address_that_is_no_http_proxy_is_refused_without_being_shown(address, monkeypatch):
    monkeypatch.setenv("NIGHTLIGHT_PROXY", address)
    with pytest.raises(
        ConfigError, match=r"^NIGHTLIGHT_PROXY: must look like http://host:port or https://host$"
    ):
        load_settings()
