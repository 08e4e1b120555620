"""The `nightlight` command. Each sub-command imports what it needs when it runs, so help is instant."""

import sys

import typer

from ...core.errors import NightlightError
from .check import check
from .evaluate import evaluate
from .feeds import feeds
from .run import demo, run
from .scan import scan
from .search import search
from .train import train
from .upkeep import backup, doctor, key, restore

app = typer.Typer(
    help="Notices distress and suicidal ideation in Chinese and English, and privately alerts moderators.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    # Typer's tracebacks can show local variables, and those hold members' words.
    pretty_exceptions_enable=False,
)
app.command()(demo)
app.command()(run)
app.command()(check)
app.command()(scan)
app.command()(search)
app.add_typer(feeds, name="feeds")
app.command()(train)
app.command()(evaluate)
app.command()(doctor)
app.command()(backup)
app.command()(restore)
app.add_typer(key, name="key")


def main() -> None:
    try:
        app()
    except NightlightError as error:
        sys.exit(f"nightlight: {error}")
