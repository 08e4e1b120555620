"""Telegram, on python-telegram-bot: as a bot of its own (`standalone`) or inside another (`guest`)."""
