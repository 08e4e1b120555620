"""Telegram's side of the Bot API on loopback, for the real library and the real process to talk to."""

from .chats import Group, Press, Sent, User
from .server import BotApiServer, Fault
from .waiting import eventually, wait_for

__all__ = ["BotApiServer", "Fault", "Group", "Press", "Sent", "User", "eventually", "wait_for"]
