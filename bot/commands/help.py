"""/help, /check and any other private message. Crisis lines come first, and moderators hear of none of it."""

import asyncio
from dataclasses import replace

from ...core.assessment import MAX_TEXT_LENGTH
from ...core.chat import Reply, Rights
from ...core.command import Option
from ...core.community import Community
from ...core.errors import NightlightError
from ..access import communities_of
from ..cards.reading import member_card, reading
from ..wording import language_of, wording
from .declaration import Call, Command, Scope

# Crisis lines must not wait for a slow platform.
LOOKUP_SECONDS = 2


async def show_help(call: Call) -> Reply:
    return await answer_member(call, "member.help", "member.help_staff")


async def answer_message(call: Call) -> Reply:
    return await answer_member(call, "member.message", draft=bool(call.args))


async def check(call: Call) -> Reply:
    if not call.args:
        return await answer_member(call, "member.check_usage")
    if len(call.args) > MAX_TEXT_LENGTH:
        return await answer_member(call, "general.too_long")
    found = await call.desk.offload(call.desk.detector.assess, call.args)
    call, home = await at_home(call)
    parts = (reading(call.words, found), call.words.spans("member.check_private"))
    return Reply(
        (member_card(call.words, home, call.found, *parts, draft=call.desk.drafts.keep(call.invocation)),)
    )


async def answer_member(call: Call, *keys: str, draft: bool = False) -> Reply:
    call, home = await at_home(call)
    parts = (call.words.spans(key, limit=MAX_TEXT_LENGTH) for key in keys)
    token = call.desk.drafts.keep(call.invocation) if draft else ""
    return Reply((member_card(call.words, home, call.found, *parts, draft=token),))


async def at_home(call: Call) -> tuple[Call, Community | None]:
    """The community whose crisis lines fit this person best, and the call in the language that does."""
    home = call.found
    if home is None:
        try:
            async with asyncio.timeout(LOOKUP_SECONDS):
                theirs = await communities_of(call.desk, call.invocation.platform, call.user, Rights.MEMBER)
        except NightlightError, TimeoutError:
            theirs = []
        home = max(theirs, key=lambda one: bool(one.policy.region or one.policy.crisis_lines), default=None)
    return replace(call, words=wording(_language(call, home))), home


def _language(call: Call, home: Community | None) -> str:
    """What they wrote says more than their client does, and that more than their community."""
    known = [language_of(call.invocation.locale), home and home.policy.language]
    chinese = next((language for language in known if language and language != "en"), None)
    if call.invocation.name in ("message", "check") and any(map(str.isalpha, call.args)):
        in_chinese = any("\u3400" <= character <= "\u9fff" for character in call.args)
        if in_chinese or len(call.args.split()) > 2:
            return (chinese or "zh-Hans") if in_chinese else "en"
    return chinese or "en"


HELP = (
    Command("help", Rights.MEMBER, show_help, Scope.ANYWHERE),
    Command("check", Rights.MEMBER, check, Scope.ANYWHERE, options=(Option("text"),)),
    Command("message", Rights.MEMBER, answer_message, Scope.ANYWHERE, listed=False),
)
