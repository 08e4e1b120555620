"""The operator's settings, read from NIGHTLIGHT_* variables or a `.env` file."""

import re
from pathlib import Path

from platformdirs import user_config_path, user_data_path
from pydantic import Field, SecretStr, ValidationError, field_validator
from pydantic_core import PydanticCustomError
from pydantic_settings import BaseSettings, SettingsConfigDict

from ..core.errors import ConfigError

_HTTP = re.compile(r"https?://([^\s/]+@)?([\w.-]+|\[[\da-f:]+\])(:\d{1,5})?(/\S*)?", re.IGNORECASE)


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="NIGHTLIGHT_",
        env_file=".env",
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        str_strip_whitespace=True,
        extra="ignore",
    )

    telegram_token: SecretStr | None = None
    telegram_api_url: str = "https://api.telegram.org"
    discord_token: SecretStr | None = None
    discord_api_url: str = "https://discord.com/api"
    discord_shards: int | None = Field(default=None, ge=1, le=256)

    # A folder of its own, since macOS and Windows keep settings, and so the key, with the data.
    data_dir: Path = Field(default_factory=lambda: user_data_path("nightlight") / "data")
    database_url: SecretStr | None = None
    key: SecretStr | None = None
    key_file: Path = Field(default_factory=lambda: user_config_path("nightlight") / "key")
    # Read only by `key rotate` and by `restore`.
    new_key: SecretStr | None = None
    backup_key: SecretStr | None = None

    model_dir: Path | None = None
    encoder: bool = True
    encoder_dir: Path | None = None

    searxng_url: str | None = None
    rsshub_url: str | None = None
    mastodon_url: str | None = None
    mastodon_token: SecretStr | None = None
    allowed_hosts: str = ""
    crawl_minutes: float = Field(default=10, ge=1, le=1440)

    proxy: SecretStr | None = None

    health_host: str = "127.0.0.1"
    health_port: int = Field(default=9477, ge=0, le=65535)

    @property
    def proxy_address(self) -> str | None:
        return self.proxy.get_secret_value() if self.proxy else None

    @field_validator("proxy", "telegram_api_url", "discord_api_url")
    @classmethod
    def _is_http(cls, given: SecretStr | str | None) -> SecretStr | str | None:
        address = given.get_secret_value() if isinstance(given, SecretStr) else given
        if address is not None and not _HTTP.fullmatch(address):
            raise PydanticCustomError("address", "must look like http://host:port or https://host")
        return given


def load_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        faults = (f"NIGHTLIGHT_{str(fault['loc'][0]).upper()}: {fault['msg']}" for fault in error.errors())
        raise ConfigError("; ".join(faults)) from None
