"""The few routes of Discord's that simcord lacks. Importing this adds them."""

from collections import Counter

from simcord.backend.ops.commands import COMMAND_FIELDS
from simcord.http import routes  # noqa: F401
from simcord.http.router import route


@route("GET", "/guilds/{guild_id}/roles/member-counts")
def count_role_members(request):
    members = request.backend.get_guild(request.int_arg("guild_id")).members.values()
    return dict(Counter(str(role) for member in members for role in member.role_ids))


@route("POST", "/applications/{application_id}/commands")
def add_command(request):
    known = request.backend.commands.get(None, {}).values()
    commands = [{name: one[name] for name in COMMAND_FIELDS if name in one} for one in (*known, request.json)]
    return request.backend.register_commands(None, commands)[-1]
