"""Nightlight's menu as slash commands."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from inspect import Parameter, Signature
from typing import Any

import discord
from discord import app_commands

from ...core.chat import Pick, Rights
from ...core.command import MenuEntry, Option, OptionKind

type Run = Callable[[discord.Interaction, str, str, Mapping[str, Pick]], Awaitable[None]]

GROUP_DESCRIPTION = "Nightlight"
_LOCALES = {"zh-CN": "zh-Hans", "zh-TW": "zh-Hant"}
_ANNOTATIONS = {
    OptionKind.TEXT: str,
    # These need no cache, so they also work for a thread that has been quiet.
    OptionKind.CHANNEL: app_commands.AppCommandChannel | app_commands.AppCommandThread,
    OptionKind.ROLE: discord.Role,
    OptionKind.PERSON: discord.User,
}
# Whatever a host's tree allows its own commands, ours run only where the bot itself is present.
_CONTEXTS = app_commands.AppCommandContext(guild=True, dm_channel=True, private_channel=False)
_INSTALLS = app_commands.AppInstallationType(guild=True, user=False)


class _Localised(app_commands.Command):
    """Carries its own translations, since a tree has one translator and that is the host's."""

    entry: MenuEntry

    def to_dict(self, tree: app_commands.CommandTree[Any]) -> dict[str, Any]:
        payload = super().to_dict(tree) | _translations(self.entry.descriptions)
        for option in payload["options"]:
            option.update(_translations(self.entry.option_descriptions[option["name"]]))
        return payload

    async def get_translated_payload(
        self, tree: app_commands.CommandTree[Any], translator: app_commands.Translator
    ) -> dict[str, Any]:
        return self.to_dict(tree)


def slash_commands(
    menu: Sequence[MenuEntry], run: Run, group: str | None
) -> Sequence[app_commands.Command | app_commands.Group]:
    """One command for each entry, or one `group` that holds them all."""
    commands = [_command(entry, run) for entry in menu]
    if group is None:
        return commands
    parent = app_commands.Group(
        name=group,
        description=GROUP_DESCRIPTION,
        allowed_contexts=_CONTEXTS,
        allowed_installs=_INSTALLS,
        auto_locale_strings=False,
    )
    for command in commands:
        parent.add_command(command)
    return [parent]


def _command(entry: MenuEntry, run: Run) -> _Localised:
    async def callback(interaction: discord.Interaction, **given: Any) -> None:
        values = [(option, given[option.name]) for option in entry.options if given[option.name] is not None]
        args = " ".join(value for option, value in values if option.kind is OptionKind.TEXT)
        picks = {option.name: _pick(value) for option, value in values if option.kind is not OptionKind.TEXT}
        await run(interaction, entry.name, args, picks)

    # discord.py reads a command's options from its callback's signature.
    parameters = [
        Parameter(option.name, Parameter.KEYWORD_ONLY, default=None, annotation=_ANNOTATIONS[option.kind])
        for option in entry.options
    ]
    vars(callback)["__signature__"] = Signature(
        [Parameter("interaction", Parameter.POSITIONAL_ONLY), *parameters]
    )
    app_commands.describe(**{name: text["en"] for name, text in entry.option_descriptions.items()})(callback)
    command = _Localised(
        name=entry.name,
        description=entry.descriptions["en"],
        callback=callback,
        allowed_contexts=_CONTEXTS,
        allowed_installs=_INSTALLS,
    )
    command.entry = entry
    if entry.rights is Rights.ADMIN:
        # This only tidies the menu. A server can override it, so rights are checked at each use.
        command.default_permissions = discord.Permissions(manage_guild=True)
    for option in entry.options:
        if option.suggestions:
            command.autocomplete(option.name)(_suggester(option))
    return command


def _suggester(option: Option) -> Callable[..., Any]:
    async def suggest(interaction: discord.Interaction, typed: str) -> list[app_commands.Choice[str]]:
        matches = [one for one in option.suggestions if typed.strip().lower() in one.lower()]
        return [app_commands.Choice(name=one, value=one) for one in matches[:25]]

    return suggest


def _pick(value: Any) -> Pick:
    is_channel = isinstance(value, _ANNOTATIONS[OptionKind.CHANNEL])
    return Pick(str(value.id), f"#{value.name}" if is_channel else getattr(value, "display_name", value.name))


def _translations(texts: Mapping[str, str]) -> dict[str, Any]:
    return {"description_localizations": {locale: texts[language] for locale, language in _LOCALES.items()}}
