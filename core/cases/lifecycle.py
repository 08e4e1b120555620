"""The life of a case, as a pure function of its state, an event and the time."""

from dataclasses import dataclass, replace

from ..assessment import Level
from ..chat import Origin, Person
from ..community import HOUR, MINUTE, Delays
from .case import ANSWER_WITHIN, IDLE_CLOSE, Case, Occasion, Stage, Status

ALERT_AGAIN_AFTER = {Level.URGENT: 10 * MINUTE, Level.RISK: 6 * HOUR}
ASK_AGAIN_AFTER = 10 * MINUTE
LONGEST_SILENCE = 12 * HOUR


@dataclass(frozen=True)
class Flagged:
    level: Level
    score: float
    # For the digest only, however grave.
    quiet: bool = False


@dataclass(frozen=True)
class Asked:
    """The member asked for a moderator."""

    level: Level = Level.NONE


@dataclass(frozen=True)
class Claimed:
    """A claim, or its holder saying that they are still on it."""

    by: Person


@dataclass(frozen=True)
class Attended:
    """A moderator looked at the case or wrote a note."""

    by: Person


@dataclass(frozen=True)
class HandedOver:
    """The case passes to another moderator, or back to those on duty."""

    to: Person | None


@dataclass(frozen=True)
class Closed:
    status: Status
    by: Person | None = None


@dataclass(frozen=True)
class TimePassed:
    pass


type Event = Flagged | Asked | Claimed | Attended | HandedOver | Closed | TimePassed


@dataclass(frozen=True)
class Step:
    """The case after an event, and who must hear of it."""

    case: Case
    alert: tuple[Stage, Occasion] | None = None
    # What to tell a member who asked for a moderator: "claimed", "unanswered" or "closed".
    news: str | None = None


def advance(case: Case, event: Event, now: float, delays: Delays) -> Step:
    """Apply an event. One that does not apply, such as a second claim, leaves the case as it is."""
    if case.closed:
        return Step(case)
    match event:
        case Flagged():
            return _flag(case, event, now, delays)
        case Asked():
            return _ask(case, event, now, delays)
        case Claimed(by) if case.moderator is None or case.moderator.id == by.id:
            return Step(_hold(case, by, now, delays), news="claimed" if case.waiting else None)
        case Attended(by) if case.moderator is not None and case.moderator.id == by.id and not case.waiting:
            return Step(_hold(case, by, now, delays))
        case Attended():
            return Step(replace(case, active_at=now))
        case HandedOver(to):
            status = Status.CLAIMED if to else Status.OPEN
            case = replace(case, status=status, moderator=to, active_at=now, escalations=0)
            # The new holder may be asleep, so the short deadline runs until they confirm.
            occasion = Occasion.HANDED_OVER if to else Occasion.RELEASED
            return Step(_await_answer(case, now, delays), (Stage.DUTY, occasion))
        case Closed(status, by):
            news = "closed" if case.waiting and status is not Status.WITHDRAWN else None
            return Step(_close(case, status, by, now), news=news)
        case TimePassed():
            return _keep_deadlines(case, now, delays)
    return Step(case)


def _flag(case: Case, event: Flagged, now: float, delays: Delays) -> Step:
    joined = replace(
        case, level=max(case.level, event.level), score=max(case.score, event.score), active_at=now
    )
    if event.quiet or not event.level.alerts:
        return Step(joined)
    if case.alerted_at is None:
        occasion = Occasion.NEW
    elif event.level > case.level:
        occasion = Occasion.WORSE
    elif now - case.alerted_at >= ALERT_AGAIN_AFTER[event.level]:
        occasion = Occasion.AGAIN
    else:
        return Step(joined)
    return _alert(joined, occasion, now, delays)


def _ask(case: Case, event: Asked, now: float, delays: Delays) -> Step:
    joined = replace(case, level=max(case.level, event.level, Level.DISTRESS), active_at=now)
    if case.asked_at is not None and now - case.asked_at < ASK_AGAIN_AFTER and joined.level == case.level:
        return Step(joined, news=None if case.waiting else "claimed")
    waiting = replace(joined, asked_at=now, waiting=True, apologise_at=now + ANSWER_WITHIN)
    return _alert(waiting, Occasion.ASKED, now, delays)


def _alert(case: Case, occasion: Occasion, now: float, delays: Delays) -> Step:
    alerted = _await_answer(replace(case, alerted_at=now, escalations=0), now, delays)
    # More messages must never put off a backup who is already due.
    if case.escalate_at is not None and case.escalate_at < (alerted.escalate_at or now):
        alerted = replace(alerted, escalate_at=case.escalate_at)
    return Step(alerted, (Stage.DUTY, occasion))


def _await_answer(case: Case, now: float, delays: Delays) -> Case:
    delay = delays.urgent if case.pressing else delays.risk
    # Once everyone has been told, reminders thin out: a flood would get the bot muted.
    repeats = case.escalations - (1 if case.pressing else 0)
    if repeats > 0:
        delay = max(delay, min(delay * 3 * 2 ** (repeats - 1), LONGEST_SILENCE))
    return replace(case, escalate_at=now + delay)


def _hold(case: Case, by: Person, now: float, delays: Delays) -> Case:
    idle = delays.idle_urgent if case.level is Level.URGENT else delays.idle_risk
    return replace(
        case,
        status=Status.CLAIMED,
        moderator=by,
        active_at=now,
        first_claimed_at=now if case.first_claimed_at is None else case.first_claimed_at,
        escalations=0,
        escalate_at=None if case.alerted_at is None else now + idle,
        waiting=False,
        apologise_at=None,
    )


def _close(case: Case, status: Status, by: Person | None, now: float) -> Case:
    return replace(
        case, status=status, moderator=by, closed_at=now, escalate_at=None, waiting=False, apologise_at=None
    )


def _keep_deadlines(case: Case, now: float, delays: Delays) -> Step:
    if now >= case.active_at + IDLE_CLOSE:
        warning = None if case.alerted_at is None else (Stage.EVERYONE, Occasion.EXPIRED)
        return Step(_close(case, Status.EXPIRED, None, now), warning)
    news = None
    if case.apologise_at is not None and now >= case.apologise_at:
        case, news = replace(case, apologise_at=None), "unanswered"
    if case.escalate_at is None or now < case.escalate_at:
        return Step(case, news=news)
    if case.origin is Origin.DRILL and case.escalations >= Stage.EVERYONE:
        return Step(_close(case, Status.EXPIRED, None, now))
    occasion = Occasion.IDLE if case.status is Status.CLAIMED else Occasion.UNCLAIMED
    case = replace(case, status=Status.OPEN, moderator=None, escalations=case.escalations + 1)
    stage = Stage.BACKUP if case.escalations == 1 else Stage.EVERYONE
    return Step(_await_answer(case, now, delays), (stage, occasion), news)
