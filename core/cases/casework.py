"""Applying events to stored cases. A case and its outgoing messages are written in one transaction."""

from ..chat import Address, Origin, Person
from ..community import Community
from ..store import cases, communities, outbox
from ..store.transaction import Transaction
from .case import Case, Excerpt
from .lifecycle import Asked, Event, Flagged, TimePassed, advance
from .parcels import Alert, Letter, Refresh


def open_or_join(
    tx: Transaction,
    community: Community,
    subject: Person,
    origin: Origin,
    excerpt: Excerpt,
    event: Flagged | Asked,
    now: float,
) -> Case:
    """Add an excerpt to the member's open case, opening one if there is none."""
    communities.lock(tx, community.id)
    case = cases.find_open(tx, community.id, subject.id, origin) or cases.create(
        tx, Case(0, community.id, origin, subject, opened_at=now, active_at=now)
    )
    cases.add_excerpt(tx, case.id, excerpt)
    return _apply(tx, community, case, event, now)


def act(tx: Transaction, community: Community, case_id: int, event: Event, now: float) -> Case | None:
    """Apply an event atomically, and return the case as it then stands; None if the community has none."""
    communities.lock(tx, community.id)
    case = cases.get(tx, community.id, case_id)
    return case and _apply(tx, community, case, event, now)


def keep_deadlines(tx: Transaction, now: float, limit: int = 200) -> int:
    """Escalate or close cases whose time has come. Returns how many there were."""
    due = cases.due(tx, now, limit)
    # In order of community, so that two processes take their locks in the same order.
    for community_id, case_id in sorted(due):
        act(tx, communities.get(tx, community_id), case_id, TimePassed(), now)
    return len(due)


def refresh_cards(tx: Transaction, case: Case, now: float) -> None:
    for to, message_id in cases.copies(tx, case.id):
        outbox.add(tx, case.community_id, Refresh(to, message_id), now, case)


def _apply(tx: Transaction, community: Community, before: Case, event: Event, now: float) -> Case:
    step = advance(before, event, now, community.policy.delays)
    case = step.case
    if case != before:
        cases.save(tx, case)
    if (case.status, case.moderator, case.level) != (before.status, before.moderator, before.level):
        refresh_cards(tx, case, now)
    if step.alert:
        outbox.add(tx, community.id, Alert(*step.alert, raised_at=now), now, case)
    if step.news and case.subject:
        outbox.add(tx, community.id, Letter(Address(case.subject.id), f"asked.{step.news}"), now, case)
    return case
