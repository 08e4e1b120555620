"""Discord, on discord.py."""

NAME = "discord"
