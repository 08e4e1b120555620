"""The command menus. A command typed in a group is public, so members are offered none there."""

from collections.abc import Sequence

from ...core.chat import Rights
from ...core.command import MenuEntry
from .api import BotApi

# Telegram takes only two-letter codes, so there is one Chinese menu.
_LANGUAGES = {None: "en", "zh": "zh-Hans"}


async def set_menus(api: BotApi, menu: Sequence[MenuEntry]) -> None:
    for_admins = [entry for entry in menu if entry.rights is Rights.ADMIN]
    for scope, entries in (("all_private_chats", menu), ("all_chat_administrators", for_admins)):
        for code, language in _LANGUAGES.items():
            commands = [{"command": one.name, "description": one.descriptions[language]} for one in entries]
            await api.call("setMyCommands", commands=commands, scope={"type": scope}, language_code=code)
