"""The settings that admins answer with a button, in /settings and in the tour after set-up."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from zoneinfo import available_timezones

from ...core.card import GAP, Button, Card, Span, lines, rows
from ...core.community import DAY, Coverage, Policy
from ..cards.crisis import crisis_lines, region_name, regions
from ..wording import LANGUAGES, language_of
from .arguments import plain, whole_number
from .changes import change_policy
from .declaration import Call, action

TRIAL = 7 * DAY
LONGEST_RETENTION = 90
CRISIS_LINES_LENGTH = 600


@dataclass(frozen=True)
class Question:
    """Its wording stands under `settings.<name>` in the locales."""

    name: str
    # The value in force, in words.
    current: Callable[[Call, Policy], str]
    # Value and label.
    choices: Callable[[Call], dict[str, str]]
    # The fields of the policy that a value sets; None if it is no answer to this question.
    read: Callable[[Call, str], dict[str, object] | None]
    detail: Callable[[Call], tuple[Span, ...]] = lambda _: ()

    def card(self, call: Call, command: str, *extra: Button) -> Card:
        words, current = call.words, self.current(call, call.community.policy)
        detail = self.detail(call)
        body = lines(
            words.spans(f"settings.{self.name}.ask"),
            *((GAP, detail, GAP) if detail else ()),
            words.spans("settings.now", value=current),
        )
        choices = [
            Button(label, action(command, call.community, f"{self.name} {value}"))
            for value, label in self.choices(call).items()
        ]
        return Card(body, rows([*choices, *extra], 3 if len(choices) > 6 else 2))

    async def answer(self, call: Call, value: str) -> Call | None:
        """Store an answer, and return the call for the changed community; None if it is no answer."""
        fields = self.read(call, value)
        if fields is None:
            return None
        detail = f"{self.name} {value}"
        return call.about(
            await change_policy(call, "settings", detail, lambda policy: replace(policy, **fields))
        )


def _read_language(_: Call, value: str) -> dict[str, object] | None:
    language = next(
        (tag for tag, name in LANGUAGES.items() if plain(name) == plain(value)), language_of(value)
    )
    return {"language": language} if language else None


def _read_region(call: Call, value: str) -> dict[str, object] | None:
    code = plain(value).upper().replace("UK", "GB")
    if code == "OTHER":
        return {"region": None}
    if code not in regions():
        return None
    zones = regions()[code]["timezones"]
    return {
        "region": code,
        "timezone": call.community.policy.timezone or (zones[0] if len(zones) == 1 else None),
    }


def _read_lines(_: Call, value: str) -> dict[str, object] | None:
    return (
        {"crisis_lines": None if plain(value) == "default" else value}
        if len(value) <= CRISIS_LINES_LENGTH
        else None
    )


@cache
def _timezones() -> dict[str, str]:
    """By full name and by city."""
    zones = sorted(available_timezones() - {"localtime", "Factory"})
    cities = {zone.rpartition("/")[2].lower(): zone for zone in zones if not zone.startswith("Etc/")}
    return cities | {zone.lower(): zone for zone in zones} | {"beijing": "Asia/Shanghai"}


def _timezone_choices(call: Call) -> dict[str, str]:
    region = regions().get(call.community.policy.region or "")
    common = ("America/Los_Angeles", "America/New_York", "Europe/London", "Europe/Berlin", "Asia/Shanghai")
    return {
        zone: zone.rpartition("/")[2].replace("_", " ")
        for zone in (*(region["timezones"] if region else common), "UTC")
    }


def _read_timezone(_: Call, value: str) -> dict[str, object] | None:
    zone = _timezones().get(plain(value).replace(" ", "_"))
    return {"timezone": zone} if zone else None


def _coverage_detail(call: Call) -> tuple[Span, ...]:
    words, recall = call.words, call.desk.detector.recall
    full, rules = recall.get(call.desk.detector.mode), recall.get("rules")
    return lines(
        *(words.spans(f"settings.coverage.means.{coverage}") for coverage in reversed(Coverage)),
        words.spans("settings.coverage.terms") if call.platform.default_coverage is Coverage.RULES else (),
        words.spans(
            "settings.coverage.recall",
            en=full["en"],
            zh=full["zh"],
            rules_en=rules["en"],
            rules_zh=rules["zh"],
        )
        if full and rules
        else (),
    )


def _number(field: str, lowest: int, highest: int) -> Callable[[Call, str], dict[str, object] | None]:
    def read(_: Call, value: str) -> dict[str, object] | None:
        number = whole_number(value.removesuffix(":00"))
        return {field: number} if number is not None and lowest <= number <= highest else None

    return read


def _trial(call: Call, policy: Policy) -> str:
    if policy.trial_until and policy.on_trial(call.now):
        return call.words.text(
            "settings.trial.until", time=call.words.moment(policy.trial_until, policy.timezone)
        )
    return call.words.text("general.off")


QUESTIONS = {
    question.name: question
    for question in (
        Question(
            "language", lambda _, policy: LANGUAGES[policy.language], lambda _: LANGUAGES, _read_language
        ),
        Question(
            "region",
            lambda call, policy: region_name(call.words, policy.region),
            lambda call: {code: region_name(call.words, code) for code in (*regions(), "other")},
            _read_region,
        ),
        Question(
            "lines",
            lambda call, policy: call.words.text(
                f"settings.lines.{'own' if policy.crisis_lines else 'default'}"
            ),
            lambda call: {"default": call.words.text("settings.lines.confirm")},
            _read_lines,
            lambda call: crisis_lines(call.words, call.community.policy),
        ),
        Question(
            "timezone",
            lambda call, policy: policy.timezone or call.words.text("settings.unset"),
            _timezone_choices,
            _read_timezone,
        ),
        Question(
            "coverage",
            lambda call, policy: call.words.text(f"settings.coverage.name.{policy.coverage}"),
            lambda call: {
                one: call.words.text(f"settings.coverage.name.{one}") for one in reversed(Coverage)
            },
            lambda _, value: {"coverage": Coverage(plain(value))} if plain(value) in list(Coverage) else None,
            _coverage_detail,
        ),
        Question(
            "retention",
            lambda call, policy: call.words.text("general.days", count=policy.retention_days),
            lambda call: {str(days): call.words.text("general.days", count=days) for days in (7, 14, 30)},
            _number("retention_days", 1, LONGEST_RETENTION),
        ),
        Question(
            "digest",
            lambda _, policy: f"{policy.digest_hour:02}:00",
            lambda _: {str(hour): f"{hour:02}:00" for hour in (9, 12, 18, 21)},
            _number("digest_hour", 0, 23),
        ),
        Question(
            "trial",
            _trial,
            lambda call: {switch: call.words.text(f"general.{switch}") for switch in ("on", "off")},
            lambda call, value: {"on": {"trial_until": call.now + TRIAL}, "off": {"trial_until": None}}.get(
                plain(value)
            ),
        ),
    )
}
