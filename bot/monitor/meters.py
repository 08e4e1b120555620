"""What this process has done since it started."""

from prometheus_client import CollectorRegistry, Counter, Histogram, ProcessCollector

from ...core.screening.pipeline import Screening

_BUCKETS = (0.005, 0.025, 0.1, 0.25, 1, 5, 30)


class Meters:
    """In a registry of its own, which leaves a host bot's alone."""

    def __init__(self) -> None:
        self.registry = CollectorRegistry()
        ProcessCollector(registry=self.registry)
        self._received = self._counter("messages_received", "Messages and posts that were handed in.")
        self._read = self._counter("messages_read", "Those that consent allowed to be read.")
        self._filed = self._counter("messages_filed", "Those that went into a case.", "level")
        self._failures = self._counter("detector_failures", "Batches that the rules had to read alone.")
        self.deliveries = self._counter(
            "deliveries", "Attempts to deliver from the outbox.", "kind", "outcome"
        )
        self._seconds = Histogram(
            "nightlight_screening_seconds",
            "From a batch of messages to its stored decisions.",
            buckets=_BUCKETS,
            registry=self.registry,
        )

    def screened(self, received: int, screening: Screening, seconds: float) -> None:
        self._received.inc(received)
        self._read.inc(len(screening.findings))
        self._failures.inc(bool(screening.failed))
        self._seconds.observe(seconds)
        for finding in screening.filed:
            self._filed.labels(finding.assessment.level.value).inc()

    def _counter(self, name: str, meaning: str, *labels: str) -> Counter:
        return Counter(f"nightlight_{name}", meaning, labels, registry=self.registry)
