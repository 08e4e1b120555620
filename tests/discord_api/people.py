"""A server and what its people do in it. Each act only emits events: the caller waits for the bot."""

from datetime import UTC, datetime, timedelta

import discord
from nightlight.adapters.discord.login import PERMISSIONS
from simcord.backend import serializers
from simcord.backend.models import Overwrite
from simcord.enums import OverwriteType
from simcord.interactions import base_payload

from . import routes  # noqa: F401
from .screen import Shown

_USER, _CHANNEL, _ROLE = 6, 7, 8


def use_real_time(backend, skipped=lambda: 0):
    backend.clock.now = lambda: datetime.now(UTC) + timedelta(seconds=skipped())


class Guild:
    """It has #general and an owner, and the bot has just what its invite link asks for."""

    def __init__(self, backend, name="Garden", **where):
        self.backend = backend
        self.owner = backend.make_user(f"Owner of {name}")
        self.model = backend.create_guild(name, owner_id=self.owner.id, **where)
        self.id = self.model.id
        self.bot_role = next(role for role in self.model.roles.values() if role.managed)
        self.everyone = self.model.everyone_role
        self.permit(self.everyone, mention_everyone=False)
        # simcord still ties pinning to Manage Messages.
        invited = PERMISSIONS | discord.Permissions(manage_messages=True)
        backend.edit_role(self.id, self.bot_role.id, {"permissions": invited.value})
        self.general = self.channel("general")

    def member(self, name, *roles, **fields):
        user = self.backend.make_user(name, **fields)
        self.backend.add_member(self.id, user.id, roles=[role.id for role in roles], announce=True)
        return user

    def role(self, name, **permissions):
        return self.backend.create_role(self.id, name, permissions=discord.Permissions(**permissions).value)

    def permit(self, role, **permissions):
        changed = discord.Permissions(role.permissions)
        changed.update(**permissions)
        self.backend.edit_role(self.id, role.id, {"permissions": changed.value})

    def channel(self, name, *, only=None, **fields):
        """With `only`, nobody but those roles and people can see it."""
        channel = self.backend.create_channel(self.id, name, **fields)
        if only is not None:
            self.overwrite(channel, self.everyone, view_channel=False)
            for target in only:
                self.overwrite(channel, target, view_channel=True)
        return channel

    def overwrite(self, channel, target, **permissions):
        allow, deny = discord.PermissionOverwrite(**permissions).pair()
        kind = OverwriteType.ROLE if target.id in self.model.roles else OverwriteType.MEMBER
        self.backend.set_overwrite(channel.id, Overwrite(target.id, kind, allow.value, deny.value))

    def channels_named(self, name):
        return [channel for channel in self.channels if channel.name == name]

    def role_named(self, name):
        [role] = [role for role in self.model.roles.values() if role.name == name]
        return role

    def roles_of(self, user):
        return {self.model.roles[role].name for role in self.model.members[user.id].role_ids}

    @property
    def channels(self):
        return [self.backend.channels[channel] for channel in self.model.channel_ids]

    @property
    def room(self):
        return self.channels_named("nightlight-alerts")[-1]

    def can_see(self, user, channel):
        permissions = self.backend.compute_permissions(self.id, user.id, channel.id)
        return discord.Permissions(permissions).view_channel

    def say(self, user, text, channel=None, **fields):
        return self.backend.create_message((channel or self.general).id, user.id, text, **fields)

    def edit(self, message, text):
        self.backend.edit_message(message.channel_id, message.id, {"content": text})

    def refer(self, user, message, text="", *, forward=False):
        reference = {
            "type": int(forward),
            "channel_id": str(message.channel_id),
            "message_id": str(message.id),
        }
        return self.say(user, text, reference=reference)

    def write(self, user, text):
        return self.say(user, text, self.private(user))

    def private(self, user):
        return self.backend.get_dm_channel(user.id)

    def slash(self, user, name, *, place=None, locale="en-US", focused=None, **given):
        """Use a command that the bot has published. Returns the interaction."""
        name, _, child = name.partition(" ")
        command = self.backend.find_command(name, None)
        leaf = next(one for one in command["options"] if one["name"] == child) if child else command
        declared = {option["name"]: option["type"] for option in leaf["options"]}
        options, resolved = [], {}
        for key, value in given.items():
            option = {"name": key, "type": declared[key], "value": value}
            if declared[key] in (_USER, _CHANNEL, _ROLE):
                option["value"] = str(value.id)
                kind, payload = self._resolved(declared[key], value)
                resolved.setdefault(kind, {})[str(value.id)] = payload
            options.append(option | ({"focused": True} if key == focused else {}))
        options = [{"name": child, "type": 1, "options": options}] if child else options
        data = {"id": command["id"], "name": name, "type": 1, "options": options, "resolved": resolved}
        return self._interact(4 if focused else 2, user, place or self.general, data, locale=locale)

    def press(self, user, shown, label):
        """It is sent even if they could not see the button."""
        message = shown.message
        channel = self.backend.channels[message.channel_id]
        data = {"custom_id": shown.buttons[label], "component_type": 2}
        payload = dict(serializers.message_payload(self.backend, message))
        return self._interact(3, user, channel, data, source=message.id, message=payload)

    def answers(self, interaction):
        """The messages that an interaction was answered with, the edited one included."""
        messages = self.backend.messages[interaction.channel_id]
        ids = [interaction.message_id, *interaction.followup_ids]
        if interaction.source_message_id and not self._edited_by(interaction):
            ids = interaction.followup_ids
        return [Shown(messages[one]) for one in ids if one in messages and messages[one].content]

    def posts(self, channel):
        """The bot's lasting messages."""
        messages = self.backend.messages[channel.id].values()
        ours = (one for one in messages if one.author_id == self.backend.bot_user.id and not one.webhook_id)
        return [Shown(one) for one in ours if one.type == 0 and not one.is_ephemeral]

    def cards(self, channel=None):
        return [
            shown
            for shown in self.posts(channel or self.room)
            if "case #" in shown.message.content.replace("\\", "")
        ]

    def _edited_by(self, interaction):
        path = f"{interaction.token}/messages/@original"
        return any(one.method == "PATCH" and one.path.endswith(path) for one in self.backend.http_requests)

    def _resolved(self, kind, value):
        if kind == _CHANNEL:
            describe = serializers.thread_payload if value.is_thread else serializers.channel_payload
            return "channels", {**describe(self.backend, value), "permissions": "0"}
        if kind == _ROLE:
            return "roles", serializers.role_payload(value)
        return "users", serializers.user_payload(value)

    def _interact(self, kind, user, channel, data, source=None, **more):
        interaction, payload = base_payload(
            self.backend,
            type=kind,
            channel_id=channel.id,
            guild_id=channel.guild_id,
            user_id=user.id,
            data=data,
        )
        interaction.source_message_id = source
        # A busy machine must not fail a test. That the bot answers before it works has a test of its own.
        interaction.initial_response_deadline = None
        self.backend.emit("INTERACTION_CREATE", payload | more)
        return interaction
