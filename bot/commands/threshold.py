"""/threshold: a preset or a number per level, for the community or for one channel or topic."""

import re
from dataclasses import asdict, replace

from ...core.assessment import FALSE_ALERT_RATES, PRESETS, Thresholds
from ...core.card import GAP, Card, Span, lines, rows
from ...core.chat import Pick, Reply, Rights
from ...core.command import Option, OptionKind
from ...core.community import ChannelPolicy, Policy
from ..cards.case import clip
from ..wording import Wording
from .arguments import plain
from .changes import change_policy
from .declaration import Call, Command
from .preview import alerts_last_week, week_of_scores

LOWEST, HIGHEST = 0.05, 0.95
MOST_CHANNELS_SHOWN = 25
_SWITCHES = {"off": True, "on": False}
_NUMBER = re.compile(r"(?:(distress|risk|urgent)[ =:]*)?(\d?[.,]\d+)[ ,;]*")


async def set_threshold(call: Call) -> Reply:
    terms = plain(call.args).split()
    channel = call.invocation.picks.get("channel")
    if "here" in terms:
        terms.remove("here")
        if not call.invocation.channels:
            return call.words.reply("threshold.not_in_a_channel")
        channel = Pick(call.invocation.channels[0], call.invocation.place)
    elif terms and terms[0].startswith("#") and call.invocation.pressed:
        channel = Pick(terms.pop(0)[1:], "")
    choice = " ".join(terms)
    if not choice:
        return await _panel(call, channel, None)
    if not _is_valid(choice, channel is not None):
        return call.words.reply("threshold.usage", lowest=LOWEST, highest=HIGHEST)
    detail = f"{channel.name or channel.id}: {choice}" if channel else choice
    community = await change_policy(call, "threshold", detail, lambda policy: _edit(policy, channel, choice))
    return await _panel(call.about(community), channel, "settings.saved")


def describe(words: Wording, thresholds: Thresholds) -> Span:
    preset = next((name for name, one in PRESETS.items() if one == thresholds), "custom")
    return Span(
        words.text("threshold.values", preset=words.text(f"threshold.preset.{preset}"), **asdict(thresholds))
    )


def _numbers(choice: str) -> dict[str, float]:
    if _NUMBER.sub("", choice):
        return {}
    return {level or "risk": float(number.replace(",", ".")) for level, number in _NUMBER.findall(choice)}


def _is_valid(choice: str, in_channel: bool) -> bool:
    if choice in PRESETS or (in_channel and choice in (*_SWITCHES, "inherit")):
        return True
    numbers = _numbers(choice).values()
    return bool(numbers) and all(LOWEST <= number <= HIGHEST for number in numbers)


def _edit(policy: Policy, channel: Pick | None, choice: str) -> Policy:
    if channel is None:
        return replace(
            policy, thresholds=PRESETS.get(choice) or replace(policy.thresholds, **_numbers(choice))
        )
    channels = dict(policy.channels)
    own = channels.pop(channel.id, ChannelPolicy())
    own = replace(own, name=channel.name or own.name)
    if choice in _SWITCHES:
        channels[channel.id] = replace(own, left_out=_SWITCHES[choice])
    elif choice != "inherit":
        thresholds = PRESETS.get(choice) or replace(own.thresholds or policy.thresholds, **_numbers(choice))
        channels[channel.id] = replace(own, thresholds=thresholds, left_out=False)
    return replace(policy, channels=channels)


async def _panel(call: Call, channel: Pick | None, remark: str | None) -> Reply:
    words, policy = call.words, call.community.policy
    scores = await week_of_scores(call)
    costs = [
        words.spans(
            "threshold.cost",
            preset=words.spans(f"threshold.preset.{name}"),
            rate=FALSE_ALERT_RATES[name],
            alerts=alerts_last_week(scores, thresholds.risk),
        )
        for name, thresholds in PRESETS.items()
    ]
    own = [
        words.spans("general.pair", name=clip(one.name or key, 40), value=_describe_channel(words, one))
        for key, one in list(policy.channels.items())[-MOST_CHANNELS_SHOWN:]
    ]
    target = f"#{channel.id} " if channel else ""
    choices = [call.button(f"threshold.preset.{name}", "threshold", f"{target}{name}") for name in PRESETS]
    if channel:
        choices += [
            call.button(f"threshold.{name}", "threshold", f"{target}{name}") for name in ("off", "inherit")
        ]
    known = policy.channels.get(channel.id) if channel else None
    body = lines(
        words.spans(remark) if remark else (),
        words.spans("threshold.heading", community=call.community.title),
        words.spans("threshold.everywhere", value=describe(words, policy.thresholds)),
        *own,
        GAP,
        *costs,
        GAP,
        words.spans("threshold.for_channel", name=clip(channel.name or (known and known.name) or channel.id))
        if channel
        else words.spans("threshold.hint"),
    )
    return Reply((Card(body, rows(choices, 3)),), replace=True)


def _describe_channel(words: Wording, own: ChannelPolicy) -> Span:
    if own.thresholds and not own.left_out:
        return describe(words, own.thresholds)
    return Span(words.text("threshold.left_out" if own.left_out else "threshold.screened"))


THRESHOLD = Command(
    "threshold",
    Rights.ADMIN,
    set_threshold,
    options=(
        Option(
            "level", suggestions=(*PRESETS, "risk 0.6", "urgent 0.4", "distress 0.6", *_SWITCHES, "inherit")
        ),
        Option("channel", OptionKind.CHANNEL),
    ),
)
