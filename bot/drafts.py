"""Invocations that wait for their sender's next press. They can hold a member's words, so only in memory."""

import secrets
from collections import OrderedDict
from collections.abc import Callable

from ..core.chat import Invocation
from ..core.community import HOUR

LIFE = HOUR
MOST = 2_000


class Drafts:
    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._kept: OrderedDict[str, tuple[float, Invocation]] = OrderedDict()

    def keep(self, invocation: Invocation) -> str:
        """Returns a token for a button to carry."""
        token = secrets.token_hex(8)
        self._kept[token] = (self._clock(), invocation)
        self.sweep()
        return token

    def find(self, press: Invocation, token: str) -> Invocation | None:
        """A draft comes back only to the person who wrote it."""
        self.sweep()
        _, draft = self._kept.get(token, (0.0, None))
        return draft if draft and (draft.platform, draft.user.id) == (press.platform, press.user.id) else None

    def forget(self, user_id: str) -> None:
        self._kept = OrderedDict(
            (token, kept) for token, kept in self._kept.items() if kept[1].user.id != user_id
        )

    def sweep(self) -> None:
        oldest = self._clock() - LIFE
        while self._kept and (len(self._kept) > MOST or next(iter(self._kept.values()))[0] < oldest):
            self._kept.popitem(last=False)
