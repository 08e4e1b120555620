"""The operator's own SearXNG, RSSHub and Mastodon, and the way out to the web."""

from collections.abc import Mapping
from dataclasses import dataclass

import httpx

from .guard import basic_auth
from .web import Download, Web


@dataclass(frozen=True, repr=False)
class Service:
    """Its address may hold a password or a key, so that is never stored or shown."""

    root: httpx.URL
    token: str | None = None

    def route_of(self, url: httpx.URL) -> str | None:
        """What follows the service's root in an address; None for an address elsewhere."""
        root, path = self.root.raw_path.decode().partition("?")[0].rstrip("/"), url.raw_path.decode()
        here = url.netloc == self.root.netloc and path.startswith(f"{root}/")
        return path.removeprefix(root) if here else None

    async def get(self, web: Web, route: str, headers: Mapping[str, str] | None = None) -> Download:
        root = self.root.copy_with(userinfo=b"", query=None)
        url = httpx.URL(str(root).rstrip("/") + route)
        url = url.copy_merge_params(self.root.params) if self.root.query else url
        login = {"Authorization": f"Bearer {self.token}"} if self.token else basic_auth(self.root)
        return await web.get(url, {**(headers or {}), **login}, robots=False)


@dataclass(frozen=True)
class Outside:
    web: Web
    searxng: Service | None = None
    rsshub: Service | None = None
    mastodon: Service | None = None
