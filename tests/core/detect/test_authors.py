from dataclasses import replace
from datetime import datetime, timedelta

import pytest
from nightlight.core import Assessment, Level, Post
from nightlight.core.assessment import Reason
from nightlight.core.detect.authors import Authors, Histories

NOON = datetime.fromisoformat("2026-03-01 12:00")
TROUBLED = Assessment(Level.DISTRESS, 0.2, 0.9)
DOUBTFUL = Assessment(Level.DISTRESS, 0.4, 0.6, reasons=(Reason.WORDING,))
CALM = Assessment(Level.NONE, 0.01, 0.01)


def post(days=0.0, user="ada"):
    return Post("…", NOON + timedelta(days=days), user=user)


def after(earlier, last, assessment=DOUBTFUL):
    histories = Histories()
    for day, one in enumerate(earlier):
        histories.weigh(post(day), one)
    return histories.weigh(last, assessment)


def test_a_doubtful_post_alerts_after_its_authors_troubled_ones():
    found = after([TROUBLED] * 3, post(3))
    assert found.level == Level.RISK
    assert found.reasons == (Reason.WORDING, Reason.REPEATED)
    assert found.voters["author"] > 0.5


@pytest.mark.parametrize(
    ("earlier", "last"),
    [
        ([CALM] * 5 + [TROUBLED], post(6)),
        ([TROUBLED] * 3, post(60)),
        ([TROUBLED] * 3, post(3, user="bo")),
        ([TROUBLED] * 3, post(3, user=None)),
    ],
    ids=["mostly calm", "long ago", "someone else", "nobody"],
)
def test_other_histories_change_nothing(earlier, last):
    assert after(earlier, last) == DOUBTFUL


def test_no_history_makes_a_calm_post_a_finding():
    assert after([TROUBLED] * 10, post(10), CALM) == CALM


def test_a_burst_is_measured_against_the_authors_own_average():
    histories = Histories()
    paces = [getattr(histories.paced(post(day)), "pace", None) for day in (0, 3, 6, 9, 9.1, 9.2, 9.3)]
    assert paces[:4] == [None, 0, 0, 0]
    assert 0 < paces[4] < paces[5] < paces[6]


def test_chunks_of_a_stream_give_what_the_whole_does(detector):
    texts = ["I feel so hopeless and empty", "I hate myself, I can't cope", "I want to die"] * 3
    posts = [replace(post(day), text=text) for day, text in enumerate(texts)]
    streaming = Authors(detector)
    chunked = streaming.assess_many(posts[:4]) + streaming.assess_many(posts[4:])
    assert chunked == Authors(detector).assess_many(posts)
    assert chunked[-1].score > detector.assess(posts[-1]).score
