"""Anonymous counts of messages by day and score, from which a threshold's cost can be told."""

from collections import Counter
from collections.abc import Mapping

from sqlalchemy import delete, func, select

from ..community import DAY
from .schema import counts
from .transaction import Transaction

BUCKETS = 20

# Community id, day since the epoch, measure ("risk" or "distress") and bucket.
type CountKey = tuple[int, int, str, int]


def bucket(score: float) -> int:
    """Bucket n holds the scores from n / BUCKETS up to the next."""
    return min(int(score * BUCKETS + 1e-9), BUCKETS - 1)


def add(tx: Transaction, tally: Mapping[CountKey, int]) -> None:
    statement = tx.insert(counts)
    summed = {"messages": counts.c.messages + statement.excluded.messages}
    rows = [dict(zip(counts.c.keys(), (*key, number), strict=True)) for key, number in sorted(tally.items())]
    if rows:
        tx.execute(
            statement.on_conflict_do_update(index_elements=list(counts.primary_key), set_=summed), rows
        )


def histogram(tx: Transaction, community_id: int, measure: str, since: float) -> list[int]:
    """Messages in each bucket, from the day (UTC) of `since` on."""
    query = (
        select(counts.c.bucket, func.sum(counts.c.messages))
        .filter_by(community_id=community_id, measure=measure)
        .where(counts.c.day >= int(since // DAY))
        .group_by(counts.c.bucket)
    )
    found = Counter({index: int(number) for index, number in tx.execute(query)})
    return [found[index] for index in range(BUCKETS)]


def drop_before(tx: Transaction, moment: float) -> None:
    tx.execute(delete(counts).where(counts.c.day < int(moment // DAY)))
