"""From the operator's settings to the guarded web and their own services."""

import re
from collections.abc import Iterable

import httpx

from ...adapters.feeds.guard import Guard, Host, host_of
from ...adapters.feeds.services import Outside, Service
from ...adapters.feeds.web import Web
from ...core.errors import ConfigError
from ..settings import Settings


def open_outside(settings: Settings, also_allowed: Iterable[Host] = ()) -> Outside:
    """Close its `web` afterwards."""
    token = settings.mastodon_token.get_secret_value() if settings.mastodon_token else None
    services = (
        _service("SEARXNG_URL", settings.searxng_url),
        _service("RSSHUB_URL", settings.rsshub_url),
        _service("MASTODON_URL", settings.mastodon_url, token),
    )
    allowed = [host_of(service.root) for service in services if service]
    listed = map(_host, re.findall(r"[^\s,;]+", settings.allowed_hosts))
    proxy = _url("PROXY", settings.proxy.get_secret_value()) if settings.proxy else None
    return Outside(Web(Guard([*allowed, *listed, *also_allowed], proxy)), *services)


def _service(name: str, address: str | None, token: str | None = None) -> Service | None:
    return Service(_url(name, address), token) if address else None


def _url(name: str, address: str) -> httpx.URL:
    try:
        url = httpx.URL(address)
        if url.scheme in ("http", "https") and url.host and 0 < host_of(url)[1] < 65536:
            return url
    except httpx.InvalidURL, ValueError:
        pass
    raise ConfigError(f"NIGHTLIGHT_{name} must look like http://host:port or https://host")


def _host(entry: str) -> Host:
    if "://" in entry:
        return host_of(_url("ALLOWED_HOSTS", entry))
    host, port = host_of(_url("ALLOWED_HOSTS", f"http://{entry}"))
    return host, port if re.search(r":\d+/?$", entry) else None
