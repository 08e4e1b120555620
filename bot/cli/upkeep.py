"""`nightlight doctor`, `backup`, `restore` and `key`."""

import time
from pathlib import Path
from typing import Annotated

import typer

from ...core.errors import ConfigError

key = typer.Typer(help="Change the encryption key.", no_args_is_help=True, rich_markup_mode=None)


def doctor() -> None:
    """Check the tokens, database, key and model, and name each fix."""
    from ..doctor import Grade, examine
    from ..settings import load_settings

    failed = False
    for result in examine(load_settings()):
        print(f"{result.grade:5} {result.subject}: {result.text}", flush=True)
        failed |= result.grade is Grade.FAULT
    raise typer.Exit(int(failed))


def backup(
    to: Annotated[
        Path, typer.Argument(metavar="[FILE]", help="A new file, or a folder to put one in.")
    ] = Path(),
) -> None:
    """Copy the database into one file, encrypted as it is. The bot may keep running."""
    from ...core.store.backup import back_up
    from ..settings import load_settings
    from ..storage import url_of

    to = to.expanduser()
    path = _dated(to, "nightlight") if to.is_dir() else to
    fingerprint = back_up(url_of(load_settings()), path)
    print(f"Backed up to {path}. Restoring it needs the key {fingerprint}: keep that apart from it.")


def restore(
    file: Path,
    replace: Annotated[
        bool, typer.Option("--replace", help="Replace existing data, after backing it up.")
    ] = False,
) -> None:
    """Put a backup in place, in SQLite or PostgreSQL. Stop the bot first."""
    from ...core.store import restore as restoring
    from ..settings import load_settings
    from ..storage import key_from, key_source_of, url_of

    settings = load_settings()
    aside = _dated(settings.data_dir.expanduser(), "before-restore") if replace else None
    backup_key = key_from(settings.backup_key, "NIGHTLIGHT_BACKUP_KEY")
    done = restoring.restore(
        file.expanduser(), url_of(settings), key_source_of(settings), time.time(), aside, backup_key
    )
    print(f"Restored. Communities: {done.communities}. Each gets its notice again when the bot starts.")
    if done.replaced:
        print(f"The data that was there is in {aside}. Delete that once all is well.")


@key.command()
def rotate() -> None:
    """Encrypt everything anew under a new key. Opt-outs are kept. Stop the bot first."""
    from ...core.store import rekeying
    from ...core.store.keys import OperatorKey
    from ..settings import load_settings
    from ..storage import key_from, key_source_of, url_of

    settings = load_settings()
    source, new = key_source_of(settings), key_from(settings.new_key, "NIGHTLIGHT_NEW_KEY")
    if source.given and new is None:
        # A key that was only printed could be lost with the terminal, and all the data with it.
        raise ConfigError(
            "The key comes from NIGHTLIGHT_KEY, which only you can change. Make a new one with "
            "`openssl rand -base64 32`, store it safely, and run this again with it in NIGHTLIGHT_NEW_KEY."
        )
    new = new or OperatorKey.generate()
    old = rekeying.rotate(url_of(settings), source, new)
    print(f"The database is now encrypted with the key {new.fingerprint}.")
    if source.given:
        print(
            "Put the value of NIGHTLIGHT_NEW_KEY in NIGHTLIGHT_KEY. Earlier backups still need the old key."
        )
    elif old != new.fingerprint:
        print(f"It is in {source}. Keep a copy, apart from the data.")
        print(f"Earlier backups need the old key, now in {source.beside(old)}. Delete it when they are gone.")


@key.command()
def reset(yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False) -> None:
    """For a lost key: keep the settings, drop all personal data, and post the notice again."""
    from ...core.store import rekeying
    from ..settings import load_settings
    from ..storage import key_source_of, url_of

    settings = load_settings()
    source = key_source_of(settings)
    if not yes:
        typer.confirm("This drops every case, opt-out, team and feed for good. Go on?", abort=True)
    told = rekeying.reset(url_of(settings), source, time.time())
    print(f"Personal data is dropped and the settings are kept. The key is now the one in {source}.")
    print(f"Start the bot. Communities that will get a new notice, and are not screened until then: {told}.")


def _dated(folder: Path, name: str) -> Path:
    return folder / f"{name}-{time.strftime('%Y%m%d-%H%M%S', time.gmtime())}.backup"
