"""The log of `nightlight run`, which holds no member's words, name or id, and no secret."""

import logging

from pydantic import SecretStr

from .settings import Settings


class _Redacting(logging.Formatter):
    def __init__(self, secrets: list[str]) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")
        self._secrets = secrets

    def format(self, record: logging.LogRecord) -> str:
        line = super().format(record)
        for secret in self._secrets:
            line = line.replace(secret, "[secret]")
        return line


def start_logging(settings: Settings) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(
        _Redacting([value.get_secret_value() for _, value in settings if isinstance(value, SecretStr)])
    )
    # Below WARNING, the libraries log tokens and whole messages.
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("nightlight").setLevel(logging.INFO)
