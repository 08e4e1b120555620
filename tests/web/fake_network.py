"""A resolver and a transport that never touch a socket."""

import httpcore
from nightlight.adapters.feeds.guard import Guard
from nightlight.adapters.feeds.web import Web


def answer(status=200, body="", location=None):
    moved = f"Location: {location}\r\n" if location else ""
    headers = f"Connection: close\r\nContent-Length: {len(body)}\r\n{moved}"
    return f"HTTP/1.1 {status} X\r\n{headers}\r\n{body}".encode()


class FakeNetwork(httpcore.AsyncNetworkBackend):
    """`names` maps a host to its answers in turn; `replies` are each connection's reads."""

    def __init__(self, names, *replies):
        self.names, self.replies = names, list(replies)
        self.connected, self.written, self.tls_names = [], b"", []

    def web(self, allowed=(), proxy=None):
        return Web(Guard(allowed, proxy, self.resolve, self), gap=0)

    async def resolve(self, host):
        if host not in self.names:
            raise OSError
        answers = self.names[host]
        return (answers.pop(0) if len(answers) > 1 else answers[0]).split()

    async def connect_tcp(self, host, port, *_, **__):
        self.connected.append((host, port))
        reply = self.replies.pop(0)
        return _Stream(self, reply if isinstance(reply, list) else [reply])


class _Stream(httpcore.AsyncMockStream):
    def __init__(self, network, reads):
        super().__init__(reads)
        self.network = network

    async def write(self, buffer, timeout=None):
        self.network.written += buffer

    async def start_tls(self, ssl_context, server_hostname=None, timeout=None):
        assert ssl_context.check_hostname
        self.network.tls_names.append(server_hostname)
        return self
