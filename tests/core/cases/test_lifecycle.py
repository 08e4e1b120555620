from hypothesis import given
from hypothesis import strategies as st
from nightlight.core import Level
from nightlight.core.cases.case import Case, Occasion, Stage, Status
from nightlight.core.cases.lifecycle import (
    Asked,
    Attended,
    Claimed,
    Closed,
    Flagged,
    HandedOver,
    TimePassed,
    advance,
)
from nightlight.core.chat import Origin, Person
from nightlight.core.community import DAY, HOUR, MINUTE, Delays

MEMBER, ONE, TWO = (Person(name, name) for name in ("member", "one", "two"))
RISK, URGENT, DISTRESS = Flagged(Level.RISK, 0.6), Flagged(Level.URGENT, 0.9), Flagged(Level.DISTRESS, 0.2)


class Story:
    def __init__(self, origin=Origin.CHAT):
        self.case = Case(1, 1, origin, MEMBER, opened_at=0, active_at=0)

    def at(self, now, event):
        step = advance(self.case, event, now, Delays())
        self.case = step.case
        return step

    def left_alone(self):
        """Each alert until the case closes, as minute, stage and occasion."""
        alerts = []
        while (now := self.case.due_at) is not None:
            if alert := self.at(now, TimePassed()).alert:
                alerts.append((now / MINUTE, *alert))
        return alerts


def test_further_messages_join_quietly_until_they_are_a_new_crisis():
    story = Story()
    assert story.at(0, DISTRESS).alert is None
    assert story.at(10, RISK).alert == (Stage.DUTY, Occasion.NEW)
    assert story.at(20, RISK).alert is None
    assert story.at(30, URGENT).alert == (Stage.DUTY, Occasion.WORSE)
    assert story.at(29 + 10 * MINUTE, URGENT).alert is None
    assert story.at(30 + 10 * MINUTE, URGENT).alert == (Stage.DUTY, Occasion.AGAIN)
    assert story.at(6 * HOUR, RISK).alert is None
    assert story.at(7 * HOUR, RISK).alert == (Stage.DUTY, Occasion.AGAIN)


def test_an_urgent_case_goes_to_the_backup_then_everyone_and_ends_with_a_warning():
    story = Story()
    story.at(0, URGENT)
    alerts = story.left_alone()
    assert [(minute, stage) for minute, stage, _ in alerts[:3]] == [
        (5, Stage.BACKUP),
        (10, Stage.EVERYONE),
        (25, Stage.EVERYONE),
    ]
    assert alerts[-1] == (14 * DAY / MINUTE, Stage.EVERYONE, Occasion.EXPIRED)
    assert len(alerts) < 40


def test_a_risk_waits_half_an_hour_and_a_quiet_case_wakes_nobody():
    loud, quiet = Story(), Story()
    loud.at(0, RISK)
    quiet.at(0, DISTRESS)
    assert loud.left_alone()[0] == (30, Stage.BACKUP, Occasion.UNCLAIMED)
    assert quiet.left_alone() == []
    assert quiet.case.status is Status.EXPIRED


def test_a_claim_lapses_unless_its_holder_does_something():
    story = Story()
    story.at(0, URGENT)
    story.at(MINUTE, Claimed(ONE))
    story.at(10 * MINUTE, Attended(ONE))
    story.at(20 * MINUTE, Attended(TWO))
    assert story.left_alone()[0] == (25, Stage.BACKUP, Occasion.IDLE)


def test_a_hand_over_that_nobody_accepts_escalates_like_an_unclaimed_case():
    story = Story()
    story.at(0, URGENT)
    story.at(0, Claimed(ONE))
    story.at(MINUTE, HandedOver(TWO))
    assert story.left_alone()[0][:2] == (6, Stage.BACKUP)


def test_a_drill_stops_once_everyone_has_had_it():
    story = Story(Origin.DRILL)
    story.at(0, URGENT)
    assert [stage for _, stage, _ in story.left_alone()] == [Stage.BACKUP, Stage.EVERYONE]


events = st.one_of(
    st.sampled_from([RISK, URGENT, DISTRESS, Asked(), Asked(Level.URGENT), TimePassed(), HandedOver(None)]),
    *(st.builds(kind, st.sampled_from([ONE, TWO])) for kind in (Claimed, Attended, HandedOver)),
    st.just(Closed(Status.RESOLVED, ONE)),
)
gaps = st.sampled_from([0, 1, 4 * MINUTE, 11 * MINUTE, HOUR, 7 * HOUR, 15 * DAY])


@given(st.lists(st.tuples(gaps, events), max_size=25))
def test_whatever_happens_no_crisis_is_left_without_a_deadline(history):
    story, now = Story(), 0
    for gap, event in history:
        now += gap
        before = story.case
        step = story.at(now, event)
        case = step.case
        if before.closed:
            assert (case, step.alert, step.news) == (before, None, None)
            continue
        assert case.level >= before.level
        if isinstance(event, Flagged) and event.level.alerts and event.level > before.level:
            assert step.alert
        if isinstance(event, Claimed) and before.moderator:
            assert case.moderator == before.moderator
        if not case.closed:
            assert (case.status is Status.CLAIMED) == (case.moderator is not None)
            assert case.alerted_at is None or case.escalate_at <= now + 12 * HOUR
        if isinstance(event, TimePassed):
            assert case.closed or case.due_at > now
