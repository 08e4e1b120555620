"""Keeps every download off the machine's own and private networks.

The check stands where a connection is opened, and the connection goes to the very address that was checked,
so neither a redirect nor a second answer from DNS gets round it. A proxy is told the address, not the name.
"""

import asyncio
import socket
from base64 import b64encode
from collections.abc import Awaitable, Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import Any

import httpcore
import httpx

from .problems import FetchError, Problem

type Resolver = Callable[[str], Awaitable[list[str]]]
# A host and its port; None allows every port.
type Host = tuple[str, int | None]

_NAT64 = ip_network("64:ff9b::/96")
_GLOBAL_UNICAST = ip_network("2000::/3")
# Python counts these as global, but clouds serve their metadata there.
_CLOUD_INTERNAL = (ip_network("192.0.0.0/24"), ip_network("168.63.129.16/32"))
_CONNECT_SECONDS = 8
_ADDRESSES_TRIED = 3
# Threads of their own, so that a silent name server cannot hold those that chat uses.
_LOOKUPS = ThreadPoolExecutor(32, "nightlight-dns")


async def look_up(host: str) -> list[str]:
    answers = await asyncio.get_running_loop().run_in_executor(
        _LOOKUPS, socket.getaddrinfo, host, None, 0, socket.SOCK_STREAM
    )
    return [str(answer[4][0]) for answer in answers]


def is_public(address: IPv4Address | IPv6Address) -> bool:
    if isinstance(address, IPv4Address):
        internal = any(address in network for network in _CLOUD_INTERNAL)
        return address.is_global and not address.is_multicast and not internal
    inner = (
        IPv4Address(address.packed[-4:]) if address in _NAT64 else address.ipv4_mapped or address.sixtofour
    )
    return is_public(inner) if inner else address in _GLOBAL_UNICAST and address.is_global


def host_of(url: httpx.URL) -> tuple[str, int]:
    return url.raw_host.decode(), url.port or (443 if url.scheme == "https" else 80)


def basic_auth(url: httpx.URL) -> dict[str, str]:
    secret = b64encode(f"{url.username}:{url.password}".encode()).decode()
    return {"Authorization": f"Basic {secret}"} if url.userinfo else {}


class Guard(httpcore.AsyncNetworkBackend):
    def __init__(
        self,
        allowed: Collection[Host] = (),
        proxy: httpx.URL | None = None,
        resolve: Resolver = look_up,
        transport: httpcore.AsyncNetworkBackend | None = None,
    ) -> None:
        self._allowed, self._proxy, self._resolve = set(allowed), proxy, resolve
        self._transport: Any = transport or httpcore.AnyIOBackend()

    def allows(self, host: str, port: int) -> bool:
        return (host, port) in self._allowed or (host, None) in self._allowed

    async def connect_tcp(self, host: str, port: int, *_: Any, **__: Any) -> httpcore.AsyncNetworkStream:
        addresses = await self._addresses(host)
        public = all(map(is_public, addresses))
        if not public and not self.allows(host, port):
            raise FetchError(Problem.PRIVATE)
        problem = Problem.UNREACHABLE
        for address in addresses[:_ADDRESSES_TRIED]:
            try:
                if self._proxy and public:
                    problem = Problem.PROXY
                    return await self._tunnel(self._proxy, address, port)
                return await self._transport.connect_tcp(str(address), port, timeout=_CONNECT_SECONDS)
            except httpcore.NetworkError, httpcore.TimeoutException, httpcore.ProtocolError:
                continue
        raise FetchError(problem)

    async def _addresses(self, host: str) -> list[IPv4Address | IPv6Address]:
        try:
            return [ip_address(host)]
        except ValueError:
            pass
        try:
            return sorted(dict.fromkeys(map(ip_address, await self._resolve(host))), key=lambda a: a.version)
        except OSError, ValueError:
            raise FetchError(Problem.UNREACHABLE) from None

    async def _tunnel(
        self, proxy: httpx.URL, address: IPv4Address | IPv6Address, port: int
    ) -> httpcore.AsyncNetworkStream:
        target = f"[{address}]:{port}" if address.version == 6 else f"{address}:{port}"
        host, proxy_port = host_of(proxy)
        url = httpcore.URL(scheme=proxy.scheme, host=host, port=proxy_port, target=target)
        headers = [("Host", target), *((f"Proxy-{name}", value) for name, value in basic_auth(proxy).items())]
        connection = httpcore.AsyncHTTPConnection(url.origin, network_backend=self._transport)
        response = await connection.handle_async_request(httpcore.Request("CONNECT", url, headers=headers))
        if not 200 <= response.status < 300:
            await connection.aclose()
            raise httpcore.ConnectError
        return response.extensions["network_stream"]
