"""Printing posts: nothing in one may act on the terminal."""

import io
import json
import sys
from collections.abc import Iterable
from typing import Any

from rich.console import Console
from rich.text import Text

from ...adapters.report.findings import UNPRINTABLE, Piece, gravity, printable
from ...core.assessment import Assessment, Level, Reason
from ..wording import wording

NO_GUARANTEE = "Nightlight misses some messages, so trust your own judgement."

_COLOURS = {Level.NONE: "", Level.DISTRESS: "blue", Level.RISK: "yellow", Level.URGENT: "red"}
_JSON = json.JSONEncoder(ensure_ascii=False)


def open_console(*, as_json: bool = False) -> Console:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # JSON is UTF-8 wherever it goes; a terminal gets what it can show.
        sys.stdout.reconfigure(encoding="utf-8" if as_json else None, errors="replace")
    return Console(markup=False, emoji=False, highlight=False, soft_wrap=True)


def remark(text: str) -> None:
    print(f"nightlight: {one_line(text)}", file=sys.stderr)


def one_line(text: str) -> str:
    return " ".join(printable(text).split())


def why(reasons: Iterable[Reason]) -> str:
    words = wording("en")
    # A file's second stage looks back further than chat's one day.
    keys = ("feeds.repeated" if one is Reason.REPEATED else f"case.reason.{one}" for one in reasons)
    return words.listing(map(words.text, keys))


def heading(assessment: Assessment) -> Text:
    level, (_, score) = assessment.level, gravity(assessment)
    reasons = "no signs found" if level is Level.NONE else why(assessment.reasons)
    return Text.assemble((level.value, f"bold {_COLOURS[level]}"), f" {score:.2f}  {reasons}")


def highlighted(pieces: Iterable[Piece], console: Console) -> Text:
    """On one line, so that a post cannot pass for another finding. Without colour, cues stand in brackets."""
    text = Text()
    for words, group in pieces:
        words = words.replace("\n", " ⏎ ").replace("\t", " ")
        text.append(f"[{words}]" if group and not console.color_system else words, "reverse" if group else "")
    return text


def json_line(text: str, assessment: Assessment, **more: Any) -> str:
    record = {
        "text": text,
        "level": assessment.level,
        "score": round(assessment.score, 6),
        "cues": [
            {"group": cue.group, "start": cue.start, "end": cue.end, "text": cue.text}
            for cue in assessment.cues
        ],
        "reasons": assessment.reasons if assessment.level is not Level.NONE else (),
        "distress": round(assessment.distress, 6),
        "voters": {name: round(score, 4) for name, score in assessment.voters.items()},
        **more,
    }
    return UNPRINTABLE.sub(lambda match: f"\\u{ord(match[0]):04x}", _JSON.encode(record)) + "\n"
