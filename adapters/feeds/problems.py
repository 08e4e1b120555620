"""Why a feed, page or search engine gave nothing."""

from collections.abc import Mapping
from enum import StrEnum

from ...core.errors import InputError


class Problem(StrEnum):
    BAD_ADDRESS = "bad_address"
    PRIVATE = "private"
    UNREACHABLE = "unreachable"
    CERTIFICATE = "certificate"
    PROXY = "proxy"
    SLOW = "slow"
    TOO_BIG = "too_big"
    REDIRECTS = "redirects"
    ROBOTS = "robots"
    NO_ROBOTS = "no_robots"
    BUSY = "busy"
    REFUSED = "refused"
    GONE = "gone"
    SERVER_ERROR = "server_error"
    NOT_A_FEED = "not_a_feed"
    SETTINGS = "settings"
    NO_RSSHUB = "no_rsshub"
    NO_MASTODON = "no_mastodon"
    SEARXNG_JSON = "searxng_json"
    SEARXNG_ENGINES = "searxng_engines"

    @property
    def may_pass(self) -> bool:
        return self in ("unreachable", "proxy", "slow", "no_robots", "busy", "server_error")


class FetchError(InputError):
    """Holds a code and never the address, which may name a person. The locales word each code."""

    def __init__(
        self, problem: Problem, retry_after: float = 0.0, headers: Mapping[str, str] | None = None
    ) -> None:
        super().__init__(problem)
        self.problem = problem
        self.retry_after = retry_after
        # Those of an answer whose body was of no use, so that the same body is not asked for again.
        self.headers = headers
