"""Whether an alert would get through right now, found by trying."""

import asyncio
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from prometheus_client.core import GaugeMetricFamily

from ...core.cases.parcels import Alert, CaseCard
from ...core.community import MINUTE
from ...core.errors import StorageError
from ...core.store import outbox
from ...core.store.database import try_writing
from ..desk import Desk

# A raid's lists, at the slowest pace of any platform, are out well within this.
LONGEST_WAIT = 5 * MINUTE
ANSWER_SECONDS = 4.0


@dataclass
class Vitals:
    # By platform, "database" and "outbox".
    checks: dict[str, bool]
    encoder: bool
    # Parcels by kind, and the seconds that the oldest alert has waited, in this process's communities.
    waiting: Counter[str] = field(default_factory=Counter)
    longest_wait: float = 0.0

    def collect(self) -> Iterator[GaugeMetricFamily]:
        for name, meaning, label, values in (
            ("healthy", "Whether a part works.", "part", self.checks),
            ("outbox_parcels", "Parcels that wait to be delivered.", "kind", self.waiting),
        ):
            family = GaugeMetricFamily(f"nightlight_{name}", meaning, labels=[label])
            for key, value in values.items():
                family.add_metric([key], value)
            yield family
        yield GaugeMetricFamily(
            "nightlight_alert_wait_seconds", "The oldest alert's wait.", self.longest_wait
        )
        yield GaugeMetricFamily(
            "nightlight_encoder_loaded", "Whether the sentence encoder runs.", self.encoder
        )


async def take_vitals(desk: Desk, platforms: Collection[str]) -> Vitals:
    checks = {name: name in desk.platforms and desk.platforms[name].listening for name in platforms}
    vitals = Vitals(checks | {"database": False, "outbox": False}, desk.detector.mode == "encoder")
    try:
        async with asyncio.timeout(ANSWER_SECONDS):
            await desk.store.write(try_writing)
            backlog = await desk.store.read(outbox.backlog)
    except StorageError, TimeoutError:
        return vitals
    for name, chat, kind, number, oldest in backlog:
        if name in desk.platforms and desk.platforms[name].holds(chat):
            vitals.waiting[kind] += number
            if kind in (Alert.kind, CaseCard.kind):
                vitals.longest_wait = max(vitals.longest_wait, desk.clock() - oldest)
    vitals.checks |= {"database": True, "outbox": vitals.longest_wait < LONGEST_WAIT}
    return vitals
