"""When members were seen, in a ring of fixed size that holds no id and no Python object for any of them."""

import numpy as np

from ..chat import Message
from ..community import DAY

_ROW = np.dtype([("member", np.int64), ("message", np.int64), ("community", np.int32), ("at", np.uint32)])


class Sightings:
    """The latest `most`, for a day. Ids are kept as their hashes, which Python salts anew in each process."""

    def __init__(self, most: int) -> None:
        self._rows = np.zeros(most, _ROW)
        self._noted = 0

    def note(self, community_id: int, message: Message, at: float) -> None:
        row = hash(message.author.id), hash(message.id), community_id, int(at)
        self._rows[self._noted % len(self._rows)] = row
        self._noted += 1

    def has_another(self, community_id: int, message: Message) -> bool:
        """Whether its author was seen there within a day of a message, by a different one."""
        return any(
            community == community_id and other != hash(message.id) and abs(message.sent_at - at) < DAY
            for _, other, community, at in self._rows[self._of(message.author.id)].tolist()
        )

    def communities_of(self, user_id: str) -> list[int]:
        return sorted(set(self._rows["community"][self._of(user_id)].tolist()))

    def forget(self, user_id: str) -> None:
        self._rows[self._of(user_id)] = 0

    def sweep(self, now: float) -> None:
        used = self._rows[: self._noted]
        used[used["at"] < now - DAY] = 0

    def _of(self, user_id: str) -> np.ndarray:
        return np.flatnonzero(self._rows["member"][: self._noted] == hash(user_id))
