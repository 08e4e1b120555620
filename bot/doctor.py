"""Checking an installation. It makes no database and no key, and disturbs no running bot."""

import asyncio
import os
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from enum import StrEnum
from pathlib import Path

from dotenv import dotenv_values
from sqlalchemy import URL, Connection

from ..core.errors import ConfigError, NightlightError, PlatformError, StorageError
from ..core.store.database import DAMAGED, try_writing, unlock
from ..core.store.upkeep import connected, describe, is_absent, stored_keyring
from .detection import detector_of
from .feeds.outside import open_outside
from .runner import NO_TOKEN
from .settings import Settings
from .storage import key_source_of, url_of

LEAST_ROOM = 200 * 2**20
_NETWORK_FIX = "Check the network, and NIGHTLIGHT_PROXY if you need one."


class Grade(StrEnum):
    OK = "ok"
    NOTE = "note"
    FAULT = "FAULT"


@dataclass(frozen=True)
class Result:
    subject: str
    grade: Grade
    text: str


type Remarks = Iterator[tuple[Grade, str]]


def examine(settings: Settings) -> Iterator[Result]:
    checks = {"Settings": _settings, "Telegram": _telegram, "Discord": _discord}
    for subject, check in (checks | {"Database": _database, "Key": _key, "Model": _model}).items():
        try:
            for grade, text in check(settings):
                yield Result(subject, grade, text)
        except PlatformError as error:
            yield Result(subject, Grade.FAULT, f"{error}. {_NETWORK_FIX}")
        except NightlightError as error:
            yield Result(subject, Grade.FAULT, str(error))


def _settings(settings: Settings) -> Remarks:
    known = [f"NIGHTLIGHT_{name.upper()}" for name in Settings.model_fields]
    for name in sorted(
        {name.upper() for name in (*os.environ, *dotenv_values(".env", encoding="utf-8-sig"))}
    ):
        if name.startswith("NIGHTLIGHT_") and name not in known:
            yield (
                Grade.NOTE,
                f"{name} is no setting. The nearest is {get_close_matches(name, known, 1, 0)[0]}.",
            )
    if settings.telegram_token is None and settings.discord_token is None:
        yield Grade.FAULT, NO_TOKEN
    asyncio.run(open_outside(settings).web.close())


def _telegram(settings: Settings) -> Remarks:
    if settings.telegram_token:
        from ..adapters.telegram.standalone import check_token

        token, api_url = settings.telegram_token.get_secret_value(), settings.telegram_api_url
        account = asyncio.run(check_token(token, api_url=api_url, proxy=settings.proxy_address))
        yield Grade.OK, f"the token is that of @{account.username}."
        if account.privacy_mode:
            yield Grade.NOTE, "privacy mode is on, so make the bot an admin of each group that it is to read."


def _discord(settings: Settings) -> Remarks:
    if settings.discord_token:
        from ..adapters.discord.login import NO_INTENT, check_token

        token, api_url = settings.discord_token.get_secret_value(), settings.discord_api_url
        account = asyncio.run(check_token(token, api_url=api_url, proxy=settings.proxy_address))
        yield Grade.OK, f"the token is that of {account.name}. To add it to a server: {account.invite_url}"
        if not account.reads_messages:
            yield Grade.FAULT, NO_INTENT


def _database(settings: Settings) -> Remarks:
    url = url_of(settings)
    if is_absent(url):
        _need_writable(Path(describe(url)), "NIGHTLIGHT_DATA_DIR")
        yield Grade.OK, f"{describe(url)} will be made at the first start."
        return
    with connected(url) as connection:
        if stored_keyring(connection):
            connection.rollback()
            with connection.execution_options(writes=True).begin():
                try_writing(connection)
        if url.get_backend_name() == "sqlite":
            yield from _file(connection, url)
    yield Grade.OK, f"{describe(url)} can be read and written."


def _file(connection: Connection, url: URL) -> Remarks:
    file = Path(describe(url))
    if connection.exec_driver_sql("PRAGMA quick_check").scalar() != "ok":
        raise ConfigError(f"{file} is damaged. {DAMAGED}")
    # Erasing rewrites the file through its log.
    if (free := shutil.disk_usage(file).free) < max(LEAST_ROOM, 2 * file.stat().st_size):
        yield Grade.FAULT, f"only {free // 2**20} MB are free beside {file}. Make room."


def _key(settings: Settings) -> Remarks:
    url, source = url_of(settings), key_source_of(settings)
    key, stored = source.read(), None
    if not is_absent(url):
        try:
            with connected(url) as connection:
                if stored := stored_keyring(connection):
                    unlock(connection, source)
                    yield Grade.OK, f"the database opens with the key {stored.fingerprint}."
        except StorageError:
            yield Grade.NOTE, "it cannot be tried without the database."
            return
    if stored and (key is None or key.fingerprint != stored.fingerprint):
        yield Grade.FAULT, f"that key is in {source.beside(stored.fingerprint)}. Run `nightlight key rotate`."
    elif key is None:
        _need_writable(source.file, "NIGHTLIGHT_KEY_FILE")
        yield Grade.OK, f"one will be made in {source} at the first start."
    elif not source.given and os.name == "posix" and source.file.stat().st_mode & 0o077:
        yield Grade.FAULT, f"others can read {source}. Run: chmod 600 {source}"
    else:
        yield Grade.OK, f"{source} holds the key {key.fingerprint}. Keep a copy, apart from the data."


def _model(settings: Settings) -> Remarks:
    detector = detector_of(settings)
    yield Grade.OK, f"{settings.model_dir or 'the shipped model'} loads."
    if detector.lexicons_changed:
        yield Grade.NOTE, "the word lists were edited since it was trained, so it is less well calibrated."
    if detector.encoder_problem:
        yield Grade.FAULT, f"more is missed without the sentence encoder: {detector.encoder_problem}."
    elif detector.mode == "encoder":
        yield Grade.OK, "the sentence encoder loads."
    else:
        why = "the model was trained without it" if settings.encoder else "NIGHTLIGHT_ENCODER turns it off"
        yield Grade.NOTE, f"more is missed without the sentence encoder, and {why}."


def _need_writable(file: Path, setting: str) -> None:
    nearest = next(folder for folder in file.absolute().parents if os.path.exists(folder))  # noqa: PTH110
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise ConfigError(f"{file} cannot be made in {nearest}. Point {setting} at a place that is writable.")
