"""From messages to stored cases. Chat, plugins, feeds and the demo all come through here."""

import threading
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..assessment import Assessment, Level
from ..cases.casework import open_or_join
from ..cases.lifecycle import Flagged
from ..chat import Message, Origin
from ..community import DAY, Community, Preference, local_time
from ..detect.detector import Detector
from ..store import cases, communities, counts, members
from ..store.database import Store
from ..store.transaction import Transaction
from .consent import Consent, consent_for
from .context import Context, at_thresholds
from .finding import Finding
from .reader import Reader, Request
from .worry import NearMisses

_UNDECIDED = Preference()


@dataclass(frozen=True)
class Screening:
    # One for each message that was read, and one for each earlier message that a reply tipped.
    findings: list[Finding]
    # Those that went into a case just now.
    filed: list[Finding]
    # Communities whose messages the rules had to read alone.
    failed: list[Community]


@dataclass(frozen=True, slots=True)
class _Admitted:
    community: Community
    message: Message
    consent: Consent
    own: Request | None
    borrowed: Request | None


class Pipeline:
    """Safe to call from several threads. It blocks, so keep it off the event loop."""

    def __init__(self, store: Store, detector: Detector) -> None:
        self.reader = Reader(detector)
        self._store = store
        self._communities: dict[int, tuple[str, Community]] = {}
        self._memory = threading.Lock()
        self._context = Context(self.reader.read_by_rules)
        self._near_misses = NearMisses()
        self._tally: Counter[counts.CountKey] = Counter()

    def screen(self, messages: Sequence[Message], now: float) -> Screening:
        """Read messages in order and store their cases. After a StorageError, call again with the same."""
        with self._store.reading() as tx:
            admitted = self._admit(tx, messages)
        requests = [request for one in admitted for request in (one.own, one.borrowed) if request]
        assessments, failed = self.reader.read(requests)
        found = iter(assessments)
        findings: list[Finding] = []
        tipped: list[Finding] = []
        with self._memory:
            for one in admitted:
                findings.append(self._weigh(one, one.own and next(found), one.borrowed and next(found), now))
                # Whoever is read for their own self-check alone has no bearing on anyone's case.
                if one.consent.moderators and (
                    earlier := self._near_misses.tipped_by(one.community.id, one.message)
                ):
                    tipped.append(earlier)
        filed = self._file([*findings, *tipped], now)
        self._count(findings, now)
        return Screening([*findings, *tipped], filed, failed)

    def save_counts(self) -> None:
        """Counts wait in memory, so that ordinary chat costs no write."""
        with self._memory:
            tally, self._tally = self._tally, Counter()
        try:
            if tally:
                with self._store.writing() as tx:
                    counts.add(tx, tally)
        except BaseException:
            with self._memory:
                self._tally += tally
            raise

    def sweep(self, now: float) -> None:
        with self._memory:
            self._context.sweep(now)
            self._near_misses.sweep(now)

    def forget(self, user_id: str) -> None:
        """Drop what memory holds of a member."""
        with self._memory:
            self._context.forget(user_id)
            self._near_misses.forget(user_id)

    def heard_in(self, user_id: str) -> list[int]:
        """The communities in which a member has lately been read."""
        with self._memory:
            return self._context.communities_of(user_id)

    def _admit(self, tx: Transaction, messages: Sequence[Message]) -> list[_Admitted]:
        known: dict[tuple[str, str], Community] = {}
        chosen: dict[tuple[int, str], Preference] = {}
        for platform in {message.platform for message in messages}:
            here = [message for message in messages if message.platform == platform]
            for chat, revision in communities.revisions(tx, platform, {one.chat for one in here}).items():
                known[platform, chat] = self._community(tx, *revision)
            people = {one.author.id for one in here} | {
                one.borrowed_from for one in here if one.borrowed_from
            }
            chosen |= members.preferences_of(tx, platform, people)
        admitted: list[_Admitted] = []
        for message in messages:
            community = known.get((message.platform, message.chat))
            if community and (one := _admit_one(community, message, chosen)):
                admitted.append(one)
        return admitted

    def _community(self, tx: Transaction, community_id: int, revision: str) -> Community:
        kept = self._communities.get(community_id)
        if kept is None or kept[0] != revision:
            kept = self._communities[community_id] = (revision, communities.get(tx, community_id))
        return kept[1]

    def _weigh(
        self, one: _Admitted, own: Assessment | None, borrowed: Assessment | None, now: float
    ) -> Finding:
        community, message = one.community, one.message
        thresholds = community.policy.thresholds_in(message.channels)
        found, text = at_thresholds(own or Assessment(Level.NONE, 0.0), thresholds), message.text
        in_conversation = own is not None and message.origin is Origin.CHAT
        if in_conversation:
            found, text = self._context.weigh(community, message, found, thresholds, now)
        finding = Finding(community, message, one.consent, found, text)
        if in_conversation:
            self._near_misses.note(finding)
        others = borrowed and at_thresholds(borrowed, thresholds)
        if others and others.level.alerts and not found.level.alerts:
            return replace(finding, assessment=others, text=message.borrowed, borrowed=True)
        return finding

    def _file(self, findings: list[Finding], now: float) -> list[Finding]:
        candidates = [finding for finding in findings if finding.may_join_case]
        if not candidates:
            return []
        # In order of community, so that two processes take their locks in the same order.
        candidates.sort(key=lambda finding: finding.community.id)
        with self._store.writing() as tx:
            return [finding for finding in candidates if _file_one(tx, finding, now)]

    def _count(self, findings: list[Finding], now: float) -> None:
        day = int(now // DAY)
        with self._memory:
            for finding in findings:
                if finding.consent.moderators and finding.message.origin is Origin.CHAT:
                    found, community_id = finding.assessment, finding.community.id
                    self._tally[community_id, day, "risk", counts.bucket(found.score)] += 1
                    self._tally[community_id, day, "distress", counts.bucket(found.distress)] += 1


def _admit_one(
    community: Community, message: Message, chosen: dict[tuple[int, str], Preference]
) -> _Admitted | None:
    consent = consent_for(community, message, chosen.get((community.id, message.author.id), _UNDECIDED))
    if consent is None:
        return None
    own = borrowed = None
    time = repost = None
    if message.origin is Origin.FEED:
        zone, repost = community.policy.timezone, bool(message.borrowed)
        time = local_time(message.sent_at, zone).replace(tzinfo=None) if zone else None
    if message.text:
        own = Request(community, message.text, consent.models, time, repost)
    if message.borrowed and consent.moderators:
        # Passing someone's words on does not lift their opt-out, nor consent to the models for them.
        theirs = consent_for(
            community, message, chosen.get((community.id, message.borrowed_from or ""), _UNDECIDED)
        )
        if theirs and theirs.moderators:
            borrowed = Request(community, message.borrowed, consent.models and theirs.models, time, repost)
    return _Admitted(community, message, consent, own, borrowed) if own or borrowed else None


def _file_one(tx: Transaction, finding: Finding, now: float) -> bool:
    community, message, found = finding.community, finding.message, finding.assessment
    communities.lock(tx, community.id)
    # The member may have opted out since their message was read.
    if members.preference(tx, community, message.author.id).opted_out:
        return False
    if not finding.opens_case(now) and not cases.find_open(
        tx, community.id, message.author.id, message.origin
    ):
        return False
    if not cases.first_sight(tx, community.id, message.id, finding.version, now):
        return False
    event = Flagged(found.level, found.score, finding.quiet or not finding.opens_case(now))
    open_or_join(tx, community, message.author, message.origin, finding.excerpt(), event, now)
    return True
