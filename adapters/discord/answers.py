"""Answering commands, presses and private messages, where only the person who asked can see."""

import logging
from collections.abc import Mapping

import discord

from ...core.card import Card, Span
from ...core.chat import Address, Invocation, Pick, Reply
from ...core.faults import log_fault
from . import NAME
from .channels import lineage, place_name
from .failures import calling
from .platform import DiscordPlatform
from .rendering import pressed_action
from .rights import person

log = logging.getLogger(__name__)


class Answers:
    def __init__(self, platform: DiscordPlatform, client: discord.Client) -> None:
        self._platform = platform
        self._host = platform.host
        self._renderer = platform.renderer
        self._client = client
        self._typeable = {f"/{entry.name}" for entry in platform.host.menu}

    async def command(
        self, interaction: discord.Interaction, name: str, args: str, picks: Mapping[str, Pick]
    ) -> None:
        """Never raises, since a host's error handler might answer in public or log the arguments."""
        try:
            await self._interact(interaction, name, args, picks)
        except Exception as error:
            log_fault(log, "answering a command", error)

    async def press(self, interaction: discord.Interaction) -> None:
        if interaction.type is discord.InteractionType.component and (action := pressed_action(interaction)):
            name, _, args = action.partition(" ")
            await self._interact(interaction, name, args, {})

    async def private_message(self, message: discord.Message) -> None:
        text = "\n".join([message.content, *(one.content for one in message.message_snapshots)]).strip()
        # A command that was pasted, or sent before Discord offered it, arrives as plain text.
        word, _, rest = text.partition(" ")
        name, args = (word[1:].lower(), rest) if word.lower() in self._typeable else ("message", text)
        reply = await self._host.invoke(Invocation(NAME, person(message.author), name, args))
        for card in _cards(reply):
            with calling(self._client):
                sent = await message.channel.send(**self._renderer.to_send(card))
            await self._host.answered(reply, Address(str(message.author.id)), str(sent.id))

    async def _interact(
        self, interaction: discord.Interaction, name: str, args: str, picks: Mapping[str, Pick]
    ) -> None:
        pressed = interaction.message
        with calling():
            await interaction.response.defer(ephemeral=True)
        self._platform.acquaintances.meet(interaction.user)
        reply = await self._host.invoke(_invocation(interaction, name, args, picks))
        cards = _cards(reply)
        if pressed and reply.replace and reply.cards and _may_replace(interaction, pressed, reply):
            card, lasting = cards.pop(), not pressed.flags.ephemeral
            with calling():
                await interaction.edit_original_response(**self._renderer.to_edit(card, notifies=lasting))
            if lasting:
                await self._host.answered(reply, Address(str(interaction.user.id)), str(pressed.id))
        with calling():
            if pressed is None and cards:
                await interaction.edit_original_response(
                    **self._renderer.to_edit(cards.pop(0), notifies=False)
                )
            elif pressed is None:
                await interaction.delete_original_response()
            for card in cards:
                await interaction.followup.send(
                    ephemeral=True, **self._renderer.to_send(card, notifies=False)
                )


def _invocation(
    interaction: discord.Interaction, name: str, args: str, picks: Mapping[str, Pick]
) -> Invocation:
    guild = interaction.guild
    channel = interaction.channel if guild else None
    return Invocation(
        NAME,
        person(interaction.user),
        name,
        args,
        chat=str(guild.id) if guild else None,
        chat_title=guild.name if guild else "",
        channels=lineage(channel) if channel else (),
        place=place_name(channel),
        picks=picks,
        locale=interaction.locale.value,
        pressed=interaction.message is not None,
    )


def _may_replace(interaction: discord.Interaction, pressed: discord.Message, reply: Reply) -> bool:
    return pressed.flags.ephemeral or (interaction.guild_id is None and not reply.secret)


def _cards(reply: Reply) -> list[Card]:
    """Discord has no pop-ups, so a toast comes as a message unless a card says the same."""
    said = any(reply.toast in card.text for card in reply.cards)
    return [*([Card((Span(reply.toast),))] if reply.toast and not said else []), *reply.cards]
