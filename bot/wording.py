"""Nightlight's own words, from the TOML files in `locales/`."""

import tomllib
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path
from string import Formatter
from typing import Any

from ..core.card import Button, Card, Span, Style
from ..core.chat import Reply
from ..core.community import local_time

LANGUAGES = {"en": "English", "zh-Hans": "简体中文", "zh-Hant": "繁體中文"}
LOCALES = Path(__file__).parent / "locales"

# A plain string is taken for someone else's text. Wrap our own in a Span.
type Value = str | int | float | Span | tuple[Span, ...]


class Wording:
    """One language. A key is a file's name and a path within it; `**` marks bold and `{name}` a value."""

    def __init__(self, language: str) -> None:
        self.language = language
        self.templates = {
            key: template
            for file in sorted((LOCALES / language).glob("*.toml"))
            for key, template in _flatten(file.stem, tomllib.loads(file.read_text("utf-8-sig")))
        }

    def spans(self, key: str, /, **values: Value) -> tuple[Span, ...]:
        body: list[Span] = []
        for index, part in enumerate(self.templates[key].strip().split("**")):
            style = Style.BOLD if index % 2 else Style.PLAIN
            for literal, name, spec, _ in Formatter().parse(part):
                if literal:
                    body.append(Span(literal, style))
                if name:
                    body += _place(values[name], spec or "", style)
        return tuple(body)

    def text(self, key: str, /, **values: Value) -> str:
        return "".join(span.text for span in self.spans(key, **values))

    def card(self, key: str, /, *buttons: tuple[Button, ...], **values: Value) -> Card:
        return Card(self.spans(key, **values), buttons)

    def reply(self, key: str, /, *buttons: tuple[Button, ...], **values: Value) -> Reply:
        return Reply((self.card(key, *buttons, **values),))

    def toast(self, key: str, /, **values: Value) -> Reply:
        return Reply(toast=self.text(key, **values))

    def listing(self, items: Iterable[str]) -> str:
        return self.templates["general.list_separator"].join(items)

    def moment(self, at: float, timezone: str | None) -> str:
        return local_time(at, timezone).strftime("%Y-%m-%d %H:%M") + ("" if timezone else " UTC")


@cache
def wording(language: str) -> Wording:
    return Wording(language)


def language_of(locale: str | None) -> str | None:
    """Our language for a client's language tag, if we have it."""
    tags = (locale or "").lower().replace("_", "-").split("-")
    if tags[0] in ("zh", "yue"):
        traditional = "hans" not in tags and {"hant", "tw", "hk", "mo", "yue"} & set(tags)
        return "zh-Hant" if traditional else "zh-Hans"
    return "en" if tags[0] == "en" else None


def _flatten(prefix: str, table: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    for name, value in table.items():
        if isinstance(value, str):
            yield f"{prefix}.{name}", value
        else:
            yield from _flatten(f"{prefix}.{name}", value)


def _place(value: Value, spec: str, style: Style) -> tuple[Span, ...]:
    if isinstance(value, tuple):
        return value
    if isinstance(value, Span):
        return (value,)
    return (Span(format(value, spec), style, foreign=isinstance(value, str)),)
