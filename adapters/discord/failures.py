"""discord.py's errors as Nightlight's, without the addresses and ids that they quote."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus

import aiohttp
import discord

from ...core.errors import PlatformError, RateLimitedError, UnreachableError

UNKNOWN_MEMBER = (10007, 10013)
_OPENING_DMS_TOO_FAST = 40003
_PAUSE = 10.0


@contextmanager
def calling(client: discord.Client | None = None) -> Iterator[None]:
    """Around any requests to Discord. The outermost names the client that makes them."""
    try:
        yield
    except discord.RateLimited as error:
        raise RateLimitedError(error.retry_after) from None
    except discord.HTTPException as error:
        raise _translated(error) from None
    except (aiohttp.ClientError, OSError) as error:
        raise PlatformError(f"cannot reach Discord ({type(error).__name__})") from None
    except asyncio.CancelledError:
        # A request that is cancelled while it sits out a global rate limit leaves discord.py's
        # gate shut, and every later request would wait for ever.
        gate = client and client.http._global_over
        if gate and not gate.is_set():
            asyncio.get_running_loop().call_later(1, gate.set)
        raise


def snowflake(text: str) -> int:
    if not is_snowflake(text):
        raise UnreachableError("that is no Discord id")
    return int(text)


def is_snowflake(text: str) -> bool:
    return text.isascii() and text.isdigit() and len(text) <= 20


def _translated(error: discord.HTTPException) -> PlatformError:
    if error.status == HTTPStatus.TOO_MANY_REQUESTS or error.code == _OPENING_DMS_TOO_FAST:
        return RateLimitedError(float(error.response.headers.get("Retry-After", _PAUSE)))
    # A refusal without a code comes from a proxy or firewall on the way, and says nothing of our rights.
    for_good = error.code and error.status in (400, 403, 404)
    kind = UnreachableError if for_good else PlatformError
    return kind(f"Discord answered {error.status} with code {error.code}")
