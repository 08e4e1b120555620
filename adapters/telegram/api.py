"""Calls to the Bot API, with Nightlight's errors in place of the library's."""

import warnings
from datetime import timedelta
from typing import Any

from telegram import Bot, error
from telegram.warnings import PTBUserWarning

from ...core.errors import PlatformError, RateLimitedError, UnreachableError

type Json = dict[str, Any]

SECONDS_TO_ANSWER = 10


class BadRequestError(UnreachableError):
    """Telegram's reason stays out of the message, since it can quote an id or a link."""

    def __init__(self, method: str, reason: str) -> None:
        super().__init__(f"Telegram refused {method}")
        self.reason = reason.lower()


class MovedError(UnreachableError):
    def __init__(self, chat: int) -> None:
        super().__init__("the group has become a supergroup")
        self.chat = str(chat)


class TokenError(PlatformError):
    """The token is wrong or was revoked."""


class NotFoundError(PlatformError):
    """The server knows no such method, or the token is not shaped like one."""


class WebhookError(PlatformError):
    """Updates go to a webhook, so they cannot be polled."""


class BotApi:
    """Speaks plain JSON, so that an odd update cannot fail its batch, nor a host's `Defaults` apply."""

    def __init__(self, bot: Bot) -> None:
        self._bot = bot
        warnings.filterwarnings("ignore", r"Please use 'Bot\.", PTBUserWarning, __name__)

    async def call(self, method: str, **fields: Any) -> Any:
        seconds = SECONDS_TO_ANSWER + fields.get("timeout", 0)
        try:
            return await self._bot.do_api_request(method, fields, read_timeout=seconds)
        except Exception as failure:
            raise _translated(method, failure) from None


def _translated(method: str, failure: Exception) -> PlatformError:
    match failure:
        case error.RetryAfter():
            wait = failure.retry_after
            return RateLimitedError(wait.total_seconds() if isinstance(wait, timedelta) else wait)
        case error.ChatMigrated():
            return MovedError(failure.new_chat_id)
        case error.Forbidden():
            return UnreachableError(f"Telegram forbids {method} in that chat")
        case error.BadRequest():
            return BadRequestError(method, failure.message)
        case error.InvalidToken() | error.EndPointNotFound() if "Unauthorized" in str(failure.__cause__):
            return TokenError("Telegram rejects the bot's token")
        case error.InvalidToken() | error.EndPointNotFound():
            return NotFoundError(f"the Bot API server does not know {method}")
        case error.Conflict() if "webhook" in failure.message.lower():
            return WebhookError("a webhook is set for this bot")
        case error.Conflict():
            return PlatformError(
                "another program is polling with this bot's token and takes some of its messages. "
                "Stop that one, or give each a bot of its own"
            )
        case error.TimedOut():
            return PlatformError(f"Telegram did not answer {method} in time")
    cause = type(failure.__cause__).__name__ if failure.__cause__ else "a server error"
    return PlatformError(f"Telegram's {method} failed with {cause}")
