"""Lists and figures over a community's cases. A viewer's own case is always left out."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Select, func, select
from sqlalchemy import case as when

from ..assessment import Level
from ..cases.case import Case, Status
from ..chat import Origin
from ..community import Community
from .cases import load
from .schema import cases
from .transaction import Transaction

_GRAVITY = when({level.value: level.rank for level in Level}, value=cases.c.level)


@dataclass(frozen=True, slots=True)
class Outcome:
    """What is left of a case for the statistics."""

    level: Level
    status: Status
    opened_at: float
    # From the opening of a case that alerted to its first claim.
    seconds_to_claim: float | None


def open_cases(
    tx: Transaction,
    community: Community,
    viewer: str,
    limit: int,
    skip: int = 0,
    quiet_from: Origin | None = None,
) -> tuple[list[Case], int]:
    """A page of open cases, gravest first, and how many there are: all, or the quiet ones of one origin."""
    query = _visible(tx, community, viewer, select(cases)).filter_by(closed_at=None)
    if quiet_from:
        query = query.filter_by(alerted_at=None, origin=quiet_from, status=Status.OPEN)
    total = tx.execute(query.with_only_columns(func.count()).select_from(cases)).scalar_one()
    ranked = query.order_by(cases.c.waiting.desc(), _GRAVITY.desc(), cases.c.score.desc(), cases.c.id)
    return load(tx, ranked.limit(limit).offset(skip)), total


def outcomes(tx: Transaction, community: Community, viewer: str, since: float) -> list[Outcome]:
    waited = when((cases.c.alerted_at.is_not(None), cases.c.first_claimed_at - cases.c.opened_at))
    query = _visible(tx, community, viewer, select(cases.c.level, cases.c.status, cases.c.opened_at, waited))
    rows = tx.execute(query.where(cases.c.opened_at >= since, cases.c.origin == Origin.CHAT))
    return [Outcome(Level(level), Status(status), opened_at, wait) for level, status, opened_at, wait in rows]


def verdicts(tx: Transaction, community_id: int, since: float) -> tuple[list[float], list[float]]:
    """The scores of the alerts that moderators resolved, and of those that they called false alarms."""
    query = select(cases.c.score).where(
        cases.c.community_id == community_id,
        cases.c.closed_at >= since,
        cases.c.origin == Origin.CHAT,
        cases.c.alerted_at.is_not(None),
        cases.c.asked_at.is_(None),
    )
    real, false = (
        list(tx.execute(query.where(cases.c.status == status)).scalars())
        for status in (Status.RESOLVED, Status.FALSE_ALARM)
    )
    return real, false


def _visible(
    tx: Transaction, community: Community, viewer: str, query: Select[*tuple[Any, ...]]
) -> Select[*tuple[Any, ...]]:
    others: ColumnElement[bool] = cases.c.member.is_distinct_from(tx.member(community.platform, viewer))
    return query.where(cases.c.community_id == community.id, others)
