"""A member's own choices: /optout, /optin, /selfcheck, /privacy, and consent to the models."""

import secrets

from ...core.card import GAP, Card, lines, rows
from ...core.chat import Address, Reply, Rights
from ...core.command import Option
from ...core.community import Coverage, Preference
from ...core.errors import UnreachableError
from ...core.screening.consent import consent_in
from ...core.store import members
from ..notice import explanation
from .arguments import plain
from .declaration import Call, Command


async def opt_out(call: Call) -> Reply:
    await call.desk.offload(call.desk.pipeline.forget, call.user.id)
    return await _choose(call, opted_out=True, consented=False)


async def opt_in(call: Call) -> Reply:
    return await _choose(call, opted_out=False)


async def consent(call: Call) -> Reply:
    return await (
        _choose(call, consented=True, opted_out=False)
        if call.args == "on"
        else _choose(call, consented=False)
    )


async def self_check(call: Call) -> Reply:
    choice = plain(call.args)
    if choice == "off":
        return await _choose(call, selfcheck=False)
    if choice not in ("", "on"):
        return await show_privacy(call)
    await call.desk.store.write(members.choose, call.community, call.user.id, selfcheck=True)
    off = (call.button("member.selfcheck.off_button", "selfcheck", "off"),)
    card = call.words.card("member.selfcheck.on", off, community=call.community.title)
    if call.invocation.chat is None:
        return Reply((card,))
    try:
        await call.platform.send(Address(call.user.id), card, secrets.token_hex(12))
    except UnreachableError:
        return call.words.toast("member.selfcheck.cannot_reach")
    return call.words.toast("member.selfcheck.on_briefly")


async def show_privacy(call: Call) -> Reply:
    chosen = await call.desk.store.read(members.preference, call.community, call.user.id)
    panel = _panel(call, chosen)
    body = lines(
        explanation(call.words, call.community), GAP, panel.body, GAP, call.words.spans("member.rights")
    )
    return Reply((Card(body, panel.buttons),))


def standing(call: Call, coverage: Coverage, chosen: Preference) -> str:
    """What is read of this member, in one or two sentences that fit a pop-up."""
    allowed = consent_in(coverage, chosen)
    state = ("models" if allowed.models else "rules") if allowed.moderators else "out"
    return call.words.text(f"member.standing.{state}{'_selfcheck' if chosen.selfcheck else ''}")


async def _choose(call: Call, **choices: bool) -> Reply:
    chosen = await call.desk.store.write(members.choose, call.community, call.user.id, **choices)
    if call.invocation.pressed and call.invocation.chat is not None and call.platform.start_link(""):
        # Where an answer would be a private message, a press on the notice gets a pop-up instead.
        return Reply(toast=standing(call, call.community.policy.coverage, chosen))
    return Reply((_panel(call, chosen),), replace=True)


def _panel(call: Call, chosen: Preference) -> Card:
    coverage = call.community.policy.coverage
    covered = consent_in(coverage, chosen).moderators
    if covered:
        buttons = [call.button("notice.button.opt_out", "optout")]
    elif coverage is Coverage.OPT_IN:
        buttons = [call.button("notice.button.include_me", "consent", "on")]
    else:
        buttons = [call.button("notice.button.opt_in", "optin")]
    if covered and coverage is Coverage.RULES:
        label, switch = ("rules_only", "off") if chosen.consented else ("consent", "on")
        buttons.append(call.button(f"notice.button.{label}", "consent", switch))
    label, switch = (
        ("member.selfcheck.off_button", "off") if chosen.selfcheck else ("notice.button.selfcheck", "on")
    )
    buttons.append(call.button(label, "selfcheck", switch))
    body = call.words.spans("general.pair", name=call.community.title, value=standing(call, coverage, chosen))
    return Card(body, rows(buttons, 2))


CHOICES = (
    Command("selfcheck", Rights.MEMBER, self_check, options=(Option("switch", suggestions=("on", "off")),)),
    Command("optout", Rights.MEMBER, opt_out, metered=False),
    Command("optin", Rights.MEMBER, opt_in),
    Command("privacy", Rights.MEMBER, show_privacy),
    Command("consent", Rights.MEMBER, consent, listed=False),
)
