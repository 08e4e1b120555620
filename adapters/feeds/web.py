"""Downloads, within limits of size, time and redirects."""

import asyncio
import json
import ssl
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property, lru_cache, partial
from importlib.metadata import version
from time import monotonic
from typing import Any

import httpcore
import httpx

from ..charsets import decode
from ..dates import parse_time
from .guard import Guard, host_of
from .manners import ROBOT_NAME, Manners
from .problems import FetchError, Problem

MAX_BYTES = 10_000_000
MAX_SECONDS = 30.0
MAX_REDIRECTS = 5

_AT_ONCE = 128
_OWN_HOST_GAP = 0.01
_DEFAULT_PAUSE = 60.0
_LONGEST_PAUSE = 86_400.0
_HEADERS = {
    "User-Agent": f"{ROBOT_NAME}/{version('nightlight-bot')} (feed reader)",
    "Accept": "*/*",
    "Accept-Encoding": "gzip",
}


@dataclass(frozen=True)
class Download:
    url: httpx.URL
    status: int
    headers: httpx.Headers
    body: bytes

    @property
    def unchanged(self) -> bool:
        return self.status == 304

    @cached_property
    def text(self) -> str:
        return decode(self.body, httpx.Response(200, headers=self.headers).charset_encoding)

    def json(self) -> Any:
        try:
            return json.loads(self.body)
        except ValueError, RecursionError:
            raise FetchError(Problem.NOT_A_FEED) from None


def public_url(address: str | httpx.URL, base: httpx.URL | None = None) -> httpx.URL:
    """An http or https address with no password in it."""
    try:
        url = base.join(address) if base else httpx.URL(address)
        if url.scheme in ("http", "https") and url.host and not url.userinfo and 0 < host_of(url)[1] < 65536:
            return url.copy_with(fragment=None)
    except httpx.InvalidURL, ValueError:
        pass
    raise FetchError(Problem.BAD_ADDRESS)


class Web:
    """Keeps no cookies, and ignores the environment's proxies, which would go round the guard."""

    def __init__(self, guard: Guard, gap: float = 1.0, seconds: float = MAX_SECONDS) -> None:
        self._guard, self._gap, self._seconds = guard, gap, seconds
        self._slots = asyncio.Semaphore(_AT_ONCE)
        self._manners = lru_cache(maxsize=4096)(self._new_manners)
        self._pool = httpcore.AsyncConnectionPool(
            httpx.create_ssl_context(),
            max_connections=None,
            max_keepalive_connections=10,
            keepalive_expiry=3,
            network_backend=guard,
        )

    async def close(self) -> None:
        await self._pool.aclose()

    async def get(
        self, address: str | httpx.URL, headers: Mapping[str, str] | None = None, *, robots: bool = True
    ) -> Download:
        """`robots=False` is for the operator's own services, whose robots.txt speaks to strangers."""
        url, headers, seconds_left = public_url(address), dict(headers or {}), self._seconds
        for _ in range(MAX_REDIRECTS + 1):
            manners = self._manners(url.scheme, *host_of(url))
            if robots:
                await manners.check_robots(str(url), partial(self._robots_txt, url))
            await manners.wait_turn()
            async with self._slots:
                started = monotonic()
                download = await self._request(url, headers, seconds_left)
                seconds_left -= monotonic() - started
            if download.status not in (301, 302, 303, 307, 308):
                _check_status(download, manners)
                return download
            url = public_url(download.headers.get("location", ""), url)
            if host_of(url) != host_of(download.url):
                headers.pop("Authorization", None)
        raise FetchError(Problem.REDIRECTS)

    def _new_manners(self, _scheme: str, host: str, port: int) -> Manners:
        return Manners(min(self._gap, _OWN_HOST_GAP) if self._guard.allows(host, port) else self._gap)

    async def _robots_txt(self, url: httpx.URL) -> str:
        return (await self.get(url.join("/robots.txt"), robots=False)).text

    async def _request(self, url: httpx.URL, headers: dict[str, str], seconds: float) -> Download:
        host, port = host_of(url)
        target = httpcore.URL(scheme=url.scheme, host=host, port=port, target=url.raw_path)
        sent = httpx.Headers({"Host": url.netloc.decode()} | _HEADERS | headers, encoding="latin-1").raw
        try:
            async with asyncio.timeout(seconds), self._pool.stream("GET", target, headers=sent) as response:
                received = httpx.Headers(response.headers)
                body = await _read_body(response, received) if response.status < 300 else b""
                return Download(url, response.status, received, body)
        except TimeoutError:
            raise FetchError(Problem.SLOW) from None
        except (httpcore.NetworkError, httpcore.ProtocolError, OSError, zlib.error) as error:
            untrusted = any(isinstance(cause, ssl.SSLCertVerificationError) for cause in error.args)
            raise FetchError(Problem.CERTIFICATE if untrusted else Problem.UNREACHABLE) from None


async def _read_body(response: httpcore.Response, headers: httpx.Headers) -> bytes:
    """Unpacks no more than the limit, however well the rest is compressed."""
    length = headers.get("content-length", "")
    if length.isdecimal() and int(length) > MAX_BYTES:
        raise FetchError(Problem.TOO_BIG, headers=headers)
    packed = headers.get("content-encoding", "").lower() in ("gzip", "x-gzip", "deflate")
    unpacker, body, received = zlib.decompressobj(zlib.MAX_WBITS | 32), bytearray(), 0
    async for chunk in response.aiter_stream():
        received += len(chunk)
        body += unpacker.decompress(chunk, MAX_BYTES + 1 - len(body)) if packed else chunk
        if max(received, len(body)) > MAX_BYTES:
            raise FetchError(Problem.TOO_BIG, headers=headers)
    return bytes(body)


def _check_status(download: Download, manners: Manners) -> None:
    status, wait = download.status, _retry_after(download.headers.get("retry-after", ""))
    if status == 429:
        manners.pause(wait or _DEFAULT_PAUSE)
        raise FetchError(Problem.BUSY, wait or _DEFAULT_PAUSE)
    if status >= 500:
        manners.pause(wait)
        raise FetchError(Problem.SERVER_ERROR, wait)
    if status >= 300 and not download.unchanged:
        raise FetchError(Problem.GONE if status in (404, 410) else Problem.REFUSED)


def _retry_after(value: str) -> float:
    if value.isdecimal():
        return min(float(value), _LONGEST_PAUSE)
    until = parse_time(value)
    seconds = (until - datetime.now(UTC)).total_seconds() if until and until.tzinfo else 0
    return min(max(seconds, 0), _LONGEST_PAUSE)
