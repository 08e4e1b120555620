"""Fetching updates. Asking for a later offset confirms one, and Telegram then forgets it for good."""

import asyncio
import logging
import time
from contextlib import suppress

from ...core.errors import PlatformError, StorageError
from ...core.ports import Host
from ..retries import Backoff
from .api import TokenError, WebhookError
from .events import PLATFORM, UPDATE_TYPES
from .exchanges import Exchange, take_effect
from .intake import Intake
from .platform import TelegramPlatform
from .updates import Reader

log = logging.getLogger(__name__)

BATCH = 100
POLL_SECONDS = 10
IDLE_SECONDS = 0.02
STANDBY_SECONDS = 2
# Telegram holds back a bot that asks for the same offset in quick succession.
REPEAT_SECONDS = 0.5
LONGEST_HOLD = 60
PARTING_SECONDS = 2


class Poller:
    """Confirms a message once its case is stored, and a command or press once it is answered."""

    def __init__(self, host: Host, platform: TelegramPlatform, intake: Intake) -> None:
        self._host, self._platform, self._intake = host, platform, intake
        self._reader = Reader(platform.username, [entry.name for entry in host.menu])
        # The updates that were taken in and that Telegram may send again.
        self._taken: dict[int, Exchange | None] = {}
        self._leading: bool | None = None

    async def run(self) -> None:
        """Until cancelled, or until the token is revoked."""
        backoff = Backoff("polling Telegram")
        try:
            while True:
                try:
                    await (self._poll() if await self._lead() else asyncio.sleep(STANDBY_SECONDS))
                except TokenError:
                    raise
                except (PlatformError, StorageError) as error:
                    await backoff.wait(error)
                    continue
                self._platform.heard_at = time.monotonic()
                if backoff.failures:
                    log.info("Polling works again.")
                    backoff.failures = 0
        finally:
            await self._part()

    async def _lead(self) -> bool:
        was_holding = self._platform.holding
        try:
            self._platform.holding = await self._host.lead(PLATFORM)
            if self._platform.holding and not was_holding:
                await self._host.take_over(PLATFORM)
        except StorageError:
            self._platform.holding = False
            raise
        if self._leading != self._platform.holding:
            self._leading = self._platform.holding
            if self._leading:
                log.info("Polling Telegram as @%s.", self._platform.username)
            else:
                log.info("Standing by, while another process polls Telegram.")
        return self._platform.holding

    async def _poll(self) -> None:
        api, offset = self._platform.api, self._offset()
        try:
            # An idle poll would take its whole time to show that all is well again.
            seconds = POLL_SECONDS if self._platform.listening else 0
            updates = await api.call(
                "getUpdates", offset=offset, timeout=seconds, allowed_updates=UPDATE_TYPES
            )
        except WebhookError:
            log.warning("A webhook was set for this bot. Removing it, and keeping the updates that wait.")
            await api.call("deleteWebhook")
            raise
        if not isinstance(updates, list):
            raise PlatformError("the answer to getUpdates is no list")
        # Forgetting the offset with them matters: after an idle week, update ids start anew at random.
        self._taken = {key: one for key, one in self._taken.items() if updates and key >= (offset or 0)}
        numbered = (one for one in updates if isinstance(one, dict) and isinstance(one.get("update_id"), int))
        fresh = [update for update in numbered if update["update_id"] not in self._taken]
        begun = await self._intake.take(self._reader.read(fresh))
        self._taken |= {update["update_id"]: begun.get(update["update_id"]) for update in fresh}
        if updates and self._offset() in (offset, None):
            await self._wait_for_room()
        elif not updates:
            # A server that does not hold the request open must not be asked without a pause.
            await asyncio.sleep(IDLE_SECONDS)

    async def _wait_for_room(self) -> None:
        """The oldest update is still being answered, and Telegram shows only one batch from it on."""
        held = list(self._held().values())
        if len(self._taken) >= BATCH:
            # Screening comes first. What has not taken effect by now goes on without the safety net.
            await take_effect(held)
            self._taken = dict.fromkeys(self._taken)
        elif held:
            await asyncio.wait([held[0].answered], timeout=REPEAT_SECONDS)
        else:
            await asyncio.sleep(REPEAT_SECONDS)

    def _held(self) -> dict[int, Exchange]:
        return {
            key: one
            for key, one in self._taken.items()
            if one and (one.answered.cancelled() or not one.answered.done()) and one.age < LONGEST_HOLD
        }

    def _offset(self) -> int | None:
        return min(self._held(), default=max(self._taken) + 1) if self._taken else None

    async def _part(self) -> None:
        """Confirm what is done, so that the next start does not answer it again."""
        await self._intake.exchanges.finish(PARTING_SECONDS)
        if self._platform.holding and self._taken:
            with suppress(PlatformError, TimeoutError):
                async with asyncio.timeout(PARTING_SECONDS):
                    await self._platform.api.call("getUpdates", offset=self._offset(), limit=1)
