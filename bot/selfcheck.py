"""Private readings for members who asked for them. Their words touch no disk, so this skips the outbox."""

import asyncio
import logging
import secrets

from ..core.assessment import Level
from ..core.chat import Address, Invocation
from ..core.community import HOUR
from ..core.errors import PlatformError, RateLimitedError, UnreachableError
from ..core.faults import log_fault
from ..core.screening.finding import Finding
from ..core.screening.pipeline import Screening
from .cards.reading import member_card, reading
from .desk import Desk
from .wording import wording

log = logging.getLogger(__name__)

QUIET_FOR = 4 * HOUR
RETRY_WAITS = (1, 5, 30, 120)


class SelfChecks:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._last: dict[tuple[str, str], tuple[float, Level]] = {}
        self.sending: set[asyncio.Task[None]] = set()

    def answer(self, screening: Screening) -> None:
        now = self._desk.clock()
        for finding in screening.findings:
            if finding.consent.member and not finding.borrowed and self._is_due(finding, now):
                told = finding in screening.filed or finding.opens_case(now)
                task = asyncio.create_task(self._send(finding, told))
                self.sending.add(task)
                task.add_done_callback(self.sending.discard)

    def _is_due(self, finding: Finding, now: float) -> bool:
        level, who = finding.assessment.level, (finding.message.platform, finding.message.author.id)
        if level is Level.NONE:
            return False
        self.sweep(now)
        if who in self._last and level <= self._last[who][1]:
            return False
        self._last[who] = (now, level)
        return True

    def sweep(self, now: float) -> None:
        self._last = {who: last for who, last in self._last.items() if now - last[0] < QUIET_FOR}

    async def _send(self, finding: Finding, told: bool) -> None:
        community, message = finding.community, finding.message
        words = wording(community.policy.language)
        seen = "told" if told else "not_told" if finding.consent.moderators else "nobody"
        card = member_card(
            words,
            community,
            community,
            words.spans("member.selfcheck.intro", community=community.title),
            reading(words, finding.assessment),
            words.spans(f"member.selfcheck.{seen}"),
            draft=self._desk.drafts.keep(
                Invocation(message.platform, message.author, "message", finding.text)
            ),
        )
        key = secrets.token_hex(12)
        for wait in RETRY_WAITS:
            try:
                await self._desk.platforms[message.platform].send(Address(message.author.id), card, key)
            except UnreachableError:
                return
            except PlatformError as error:
                log_fault(log, "sending a self-check", error)
                await asyncio.sleep(error.seconds if isinstance(error, RateLimitedError) else wait)
            else:
                return
