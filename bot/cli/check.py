"""`nightlight check`."""

import sys
from typing import Annotated

import typer

from ...core.assessment import MAX_TEXT_LENGTH, Level
from ...core.errors import InputError, LimitError
from .options import RulesOnly


def check(
    words: Annotated[list[str], typer.Argument(metavar="TEXT", help="The text, or - for standard input.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print the assessment as JSON.")] = False,
    rules_only: RulesOnly = False,
) -> None:
    """Assess one text, and show the cues in it."""
    from ...adapters.charsets import decode
    from ...adapters.report.findings import pieces
    from .loading import load_detector
    from .terminal import NO_GUARANTEE, heading, highlighted, json_line, one_line, open_console

    if words == ["-"]:
        text = decode(sys.stdin.buffer.read(4 * MAX_TEXT_LENGTH + 8)).rstrip("\r\n")
    else:
        # Under an ASCII locale, Python hands over UTF-8 arguments as escaped bytes.
        text = " ".join(words).encode(errors="surrogateescape").decode(errors="replace")
    if not text.strip():
        raise InputError('there is no text to check. Try: nightlight check "some words"')
    if len(text) > MAX_TEXT_LENGTH:
        raise LimitError(f"a text may have up to {MAX_TEXT_LENGTH:,} characters. Split it")
    assessment = load_detector(rules_only).assess(text)
    console = open_console(as_json=as_json)
    if as_json:
        sys.stdout.write(json_line(text, assessment))
        return
    console.print(heading(assessment))
    console.print(highlighted(pieces(text, assessment.cues, 2000), console))
    cues = dict.fromkeys(f"{one_line(cue.text)} ({cue.group})" for cue in assessment.cues)
    voters = [f"{name} {score:.2f}" for name, score in assessment.voters.items()]
    for label, items in ("Cues", list(cues)[:20]), ("Voters", voters):
        if items:
            console.print(f"{label}: {', '.join(items)}", style="dim")
    if assessment.level is Level.NONE:
        console.print(NO_GUARANTEE)
