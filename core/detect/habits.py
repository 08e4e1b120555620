"""When and how a post was made: Huang et al.'s features beyond the text."""

import math
from bisect import bisect
from collections.abc import Collection
from dataclasses import dataclass

from ..assessment import Post

HABITS = ("night", "morning", "afternoon", "evening", "repost", "pace")
# The hours at which morning, afternoon, evening and night begin.
_HOURS = (7, 14, 19, 23)
# The paper's shares of suicidal and of other posts.
_AT_NIGHT, _REPOSTED = (0.40, 0.13), (0.13, 0.67)
# They come from one site in 2014, so only this part of their log-odds is trusted.
_TRUST = 0.12
# In log-odds: at most about 0.08 of a score.
MOST_NUDGE = 0.33


@dataclass(frozen=True, slots=True)
class PacedPost(Post):
    """A post whose author's earlier posts are known."""

    # The logarithm of their posts in the last day over their daily average.
    pace: float | None = None


def habit_features(post: Post) -> list[float]:
    """A value for each of HABITS; NaN where it is not known."""
    quarter = bisect(_HOURS, post.time.hour) % 4 if post.time else None
    pace = post.pace if isinstance(post, PacedPost) else None
    values = (*(None if quarter is None else quarter == n for n in range(4)), post.repost, pace)
    return [math.nan if value is None else float(value) for value in values]


def nudge(post: Post, learned: Collection[str]) -> float:
    """Log-odds to add for the habits that a model had no data on."""
    night, *_, repost, pace = habit_features(post)
    odds = {
        "night": _log_ratio(night, *_AT_NIGHT),
        "repost": _log_ratio(repost, *_REPOSTED),
        # The paper gives no ratio for frequency; a burst counts for no more than a night hour.
        "pace": 0 if math.isnan(pace) else min(max(pace, 0), 1),
    }
    total = _TRUST * sum(value for habit, value in odds.items() if habit not in learned)
    return min(max(total, -MOST_NUDGE), MOST_NUDGE)


def _log_ratio(value: float, suicidal: float, other: float) -> float:
    if math.isnan(value):
        return 0
    return math.log(suicidal / other if value else (1 - suicidal) / (1 - other))
