"""Erasing what is stored about people: on request, after the retention period, and after removal."""

from ..community import DAY, Community
from ..store import audit, cases, communities, counts, marks, members, outbox, team
from ..store.transaction import Transaction
from .case import Case, Status
from .casework import act, refresh_cards
from .lifecycle import Closed

KEEP_AFTER_REMOVAL = 7 * DAY
KEEP_AUDIT = 90 * DAY
KEEP_COUNTS = 90 * DAY


def forget(tx: Transaction, platform: str, user_id: str, now: float) -> int:
    """Erase a person from every community of a platform, opt-outs aside. Returns their number of cases."""
    own = cases.about(tx, platform, user_id)
    for case in own:
        community = communities.get(tx, case.community_id)
        _erase(tx, act(tx, community, case.id, Closed(Status.WITHDRAWN), now) or case, now)
    members.forget(tx, platform, user_id)
    return len(own)


def cutoff(community: Community, now: float) -> float:
    """Cases that closed before this are due to be erased."""
    return now - community.policy.retention_days * DAY


def erase_expired(tx: Transaction, community: Community, now: float, limit: int = 500) -> int:
    """Erase the cases that closed longer ago than the retention period. Returns how many."""
    communities.lock(tx, community.id)
    expired = cases.erasable(tx, community.id, cutoff(community, now), limit)
    for case in expired:
        _erase(tx, case, now)
    return len(expired)


def erase_old_records(tx: Transaction, now: float) -> None:
    audit.drop_before(tx, now - KEEP_AUDIT)
    counts.drop_before(tx, now - KEEP_COUNTS)
    cases.drop_seen_before(tx, now - KEEP_COUNTS)


def begin_erasing_community(tx: Transaction, community: Community, now: float) -> None:
    """Erase a departed community's cases, which queues the blanking of their cards."""
    for case in cases.with_subject(tx, community.id):
        _erase(tx, act(tx, community, case.id, Closed(Status.EXPIRED), now) or case, now)
    team.clear(tx, community.id)
    audit.clear(tx, community.id)
    marks.clear(tx, community.id)


def _erase(tx: Transaction, case: Case, now: float) -> None:
    outbox.drop_letters(tx, case.id)
    refresh_cards(tx, case, now)
    cases.erase(tx, case)
    audit.drop_case(tx, case.id)
