"""/preview: what each threshold would have cost last week, and what the moderators' verdicts suggest."""

from ...core.assessment import FALSE_ALERT_RATES
from ...core.card import GAP, Card, Span, lines
from ...core.chat import Reply, Rights
from ...core.community import DAY
from ...core.store import counts, reports
from ..cards.charts import Series, bar_chart
from .declaration import Call, Command

WEEK = 6 * DAY  # Six whole days, and today.
VERDICTS_FROM = 90 * DAY
FEWEST_VERDICTS = 10
CHARTED = range(4, 19)


async def preview(call: Call) -> Reply:
    words, line = call.words, call.community.policy.thresholds.risk
    scores = await week_of_scores(call)
    if not sum(scores):
        return words.reply("preview.nothing_yet")
    current = counts.bucket(line)
    alerts = {bucket: sum(scores[bucket:]) for bucket in sorted({*CHARTED, current})}
    series = [
        Series(
            "preview.others", "off", [0 if bucket == current else number for bucket, number in alerts.items()]
        ),
        Series(
            "preview.yours", "on", [number if bucket == current else 0 for bucket, number in alerts.items()]
        ),
    ]
    ticks = [f"{bucket / counts.BUCKETS:.2f}".removeprefix("0") for bucket in alerts]
    chart = await call.desk.draw(bar_chart, words, "preview.chart", ticks, series, "preview.axis")
    summary = words.spans("preview.summary", read=sum(scores), alerts=alerts[current], line=line)
    return Reply((Card(lines(summary, GAP, await _advice(call)), attachment=chart),))


async def week_of_scores(call: Call) -> list[int]:
    await call.desk.offload(call.desk.pipeline.save_counts)
    return await call.desk.store.read(counts.histogram, call.community.id, "risk", call.now - WEEK)


def alerts_last_week(scores: list[int], threshold: float) -> int:
    return sum(scores[counts.bucket(threshold) :])


def expectation(call: Call) -> tuple[Span, ...]:
    """The false alerts a day to expect at the default thresholds."""
    rate = FALSE_ALERT_RATES["balanced"]
    return call.words.spans(
        "setup.expect", rate=rate, small=rate * 200 / 10_000 * 7, large=rate * 2_000 / 10_000
    )


async def _advice(call: Call) -> tuple[Span, ...]:
    words, line = call.words, call.community.policy.thresholds.risk
    real, false = await call.desk.store.read(reports.verdicts, call.community.id, call.now - VERDICTS_FROM)
    tally = {"real": len(real), "false": len(false)}
    if len(real) + len(false) < FEWEST_VERDICTS:
        return words.spans("preview.advice.too_few", fewest=FEWEST_VERDICTS, **tally)
    # Never advise a threshold that would have lost a real case, and never more than two steps at once.
    higher = min(counts.bucket(min(real, default=1.0)), counts.bucket(line) + 2) / counts.BUCKETS
    spared = sum(line <= score < higher for score in false)
    if spared and len(false) > len(real):
        return words.spans("preview.advice.raise", line=higher, spared=spared, **tally)
    if len(false) * 4 <= len(real) and line > 0.3:
        return words.spans("preview.advice.lower", line=line - 0.1, **tally)
    return words.spans("preview.advice.keep", **tally)


PREVIEW = Command("preview", Rights.ADMIN, preview)
