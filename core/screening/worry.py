"""Worried replies from other members, which can tip a message that only just missed."""

import re
from collections.abc import Callable
from dataclasses import replace

from ...lexicons import FOLDER
from ..assessment import Reason
from ..chat import Message
from ..community import MINUTE
from .context import NUDGES, nudge
from .finding import Finding

REPLY_WINDOW = 30 * MINUTE
# Without the reply button, only what follows closely is taken for an answer.
FOLLOW_WINDOW = 2 * MINUTE
KEPT_PER_COMMUNITY = 20


class NearMisses:
    def __init__(self) -> None:
        listed = (FOLDER / "context" / "worried.txt").read_text("utf-8-sig").splitlines()
        phrases = [re.escape(line.strip()) for line in listed if line.strip() and not line.startswith("#")]
        self._worried = re.compile(f"(?<![a-z])(?:{'|'.join(phrases)})(?![a-z])")
        self._kept: dict[int, dict[str, Finding]] = {}

    def note(self, finding: Finding) -> None:
        """Keep a finding if a worried reply would make it an alert."""
        community, message, found = finding.community, finding.message, finding.assessment
        line = community.policy.thresholds_in(message.channels).risk
        if line - NUDGES[Reason.WORRIED_REPLIES] <= found.score < line and finding.consent.moderators:
            kept = self._kept.setdefault(community.id, {})
            kept[message.id] = finding
            if len(kept) > KEPT_PER_COMMUNITY:
                del kept[next(iter(kept))]

    def tipped_by(self, community_id: int, reply: Message) -> Finding | None:
        """The earlier finding, raised, if this message answers it with worry."""
        kept = self._kept.get(community_id)
        if not kept or not self._worried.search(reply.text.lower().replace("’", "'")):
            return None
        for finding in reversed(kept.values()):
            if _answers(reply, finding.message):
                thresholds = finding.community.policy.thresholds_in(finding.message.channels)
                raised = nudge(finding.assessment, [Reason.WORRIED_REPLIES], thresholds)
                return replace(finding, assessment=raised) if raised.level.alerts else None
        return None

    def forget(self, user_id: str) -> None:
        self._keep_only(lambda message: message.author.id != user_id)

    def sweep(self, now: float) -> None:
        self._keep_only(lambda message: now - message.sent_at <= REPLY_WINDOW)

    def _keep_only(self, wanted: Callable[[Message], bool]) -> None:
        self._kept = {
            community_id: left
            for community_id, kept in self._kept.items()
            if (left := {key: finding for key, finding in kept.items() if wanted(finding.message)})
        }


def _answers(reply: Message, message: Message) -> bool:
    gap = reply.sent_at - message.sent_at
    if reply.author.id == message.author.id or gap < 0:
        return False
    if reply.reply_to is not None:
        return reply.reply_to == message.id and gap <= REPLY_WINDOW
    return reply.channels == message.channels and gap <= FOLLOW_WINDOW
