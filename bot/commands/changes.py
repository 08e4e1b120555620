"""Storing an admin's change, with its line in the audit log."""

from collections.abc import Callable

from ...core.cases.parcels import Notice
from ...core.community import Community, Policy
from ...core.store import audit, communities, outbox
from ...core.store.transaction import Transaction
from ..cards.case import clip
from .declaration import Call


async def change_policy(call: Call, deed: str, detail: str, edit: Callable[[Policy], Policy]) -> Community:
    """If the change touches what the notice says, the notice follows."""

    def change(tx: Transaction) -> Community:
        communities.lock(tx, call.community.id)
        before = communities.get(tx, call.community.id).policy
        community = communities.change_policy(tx, call.community.id, edit)
        if community.policy != before:
            record(tx, call, deed, detail)
        if _in_notice(community.policy) != _in_notice(before):
            outbox.add(tx, community.id, Notice(), call.now)
        return community

    return await call.desk.store.write(change)


def record(tx: Transaction, call: Call, deed: str, detail: str = "", case_id: int | None = None) -> None:
    entry = audit.Deed(call.user, deed, call.now, clip(detail, 120) if detail else "", case_id)
    audit.record(tx, call.community.id, entry)


def _in_notice(policy: Policy) -> tuple[object, ...]:
    return policy.coverage, policy.retention_days, policy.language
