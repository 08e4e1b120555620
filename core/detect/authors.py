"""Huang et al.'s second stage: a doubtful post is weighed with its author's other recent posts."""

import math
from collections import OrderedDict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from ..assessment import Assessment, Post, Reason, Thresholds
from .detector import Detector
from .habits import PacedPost
from .stack import PRESET_SCORES, logit, sigmoid

_RECENT, _DAY = timedelta(days=14), timedelta(days=1)
_MOST_POSTS, _MOST_AUTHORS = 20, 20_000
_CANDIDATE_SCORE = PRESET_SCORES[0]
_COEFFICIENT_THRESHOLD = 0.25
# The most that a history adds: it lifts what `sensitive` would flag to what `balanced` does.
_MOST_LIFT = -logit(_CANDIDATE_SCORE)


@dataclass(slots=True)
class _History:
    # Tuples, since an empty deque takes 600 bytes and most authors post once.
    times: tuple[datetime, ...] = ()
    concerns: tuple[tuple[datetime | None, float], ...] = ()


class Histories:
    """What is remembered of the authors last met, in memory only."""

    def __init__(self) -> None:
        self._by_user: OrderedDict[str, _History] = OrderedDict()

    def paced(self, post: Post) -> Post:
        """The post with its author's pace: the day's posts against their daily average."""
        if not (post.user and post.time):
            return post
        time, history = post.time.replace(tzinfo=None), self._of(post.user)
        times = history.times = (*history.times, time)[-_MOST_POSTS:]
        days = (max(times) - min(times)) / _DAY
        if days < 2:
            return post
        today = sum(abs(time - other) < _DAY for other in times)
        return PacedPost(
            post.text, post.time, post.repost, post.user, math.log(today / max(len(times) / days, 1))
        )

    def weigh(self, post: Post, assessment: Assessment) -> Assessment:
        if not post.user:
            return assessment
        time, history = post.time and post.time.replace(tzinfo=None), self._of(post.user)
        concerns = history.concerns
        recent = [concern for then, concern in concerns if not (time and then) or abs(time - then) <= _RECENT]
        history.concerns = (*concerns, (time, max(assessment.score, assessment.distress)))[-_MOST_POSTS:]
        # Counting one more, calm post keeps a single earlier one from deciding alone.
        coefficient = sum(recent) / (len(recent) + 1)
        if assessment.score < _CANDIDATE_SCORE or coefficient < _COEFFICIENT_THRESHOLD:
            return assessment
        score = sigmoid(logit(assessment.score) + _MOST_LIFT * min(coefficient / 0.6, 1))
        distress = max(score, assessment.distress)
        return replace(
            assessment,
            level=Thresholds().level(score, distress, assessment.urgency),
            score=score,
            distress=distress,
            reasons=(*assessment.reasons, Reason.REPEATED),
            voters={**assessment.voters, "author": coefficient},
        )

    def _of(self, user: str) -> _History:
        history = self._by_user[user] = self._by_user.pop(user, None) or _History()
        if len(self._by_user) > _MOST_AUTHORS:
            self._by_user.popitem(last=False)
        return history


class Authors:
    """Assesses a stream of posts, a chunk at a time; each is weighed with its author's posts before it."""

    def __init__(self, detector: Detector) -> None:
        self._detector, self._histories = detector, Histories()

    def assess_many(self, posts: Iterable[Post], *, rules_only: bool = False) -> list[Assessment]:
        paced = list(map(self._histories.paced, posts))
        assessments = self._detector.assess_many(paced, rules_only=rules_only)
        return list(map(self._histories.weigh, paced, assessments, strict=True))
