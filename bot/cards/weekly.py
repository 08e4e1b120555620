"""The week in figures: cases, time to claim, and the share of false alarms."""

from collections import Counter
from datetime import timedelta
from statistics import median

from ...core.assessment import Level
from ...core.card import Card, lines
from ...core.cases.case import Status
from ...core.community import MINUTE, Community, local_time
from ...core.store import counts, reports
from ..desk import Desk
from ..wording import wording
from .charts import Series, bar_chart

_LEVELS = (Level.DISTRESS, Level.RISK, Level.URGENT)


async def weekly_card(desk: Desk, community: Community, viewer: str) -> Card:
    await desk.offload(desk.pipeline.save_counts)
    return await desk.draw(_weekly_card, desk, community, viewer)


def _weekly_card(desk: Desk, community: Community, viewer: str) -> Card:
    words = wording(community.policy.language)
    zone = community.policy.timezone
    today = local_time(desk.clock(), zone).replace(hour=0, minute=0, second=0, microsecond=0)
    # Seven whole days and what there is of today, so that weekly reports leave no gap.
    days = [today - timedelta(days=back) for back in range(7, -1, -1)]
    with desk.store.reading() as tx:
        week = reports.outcomes(tx, community, viewer, days[0].timestamp())
        read = sum(counts.histogram(tx, community.id, "risk", days[0].timestamp()))
    opened = Counter((one.level, local_time(one.opened_at, zone).date()) for one in week)
    series = [
        Series(f"reports.level.{level}", level, [opened[level, day.date()] for day in days])
        for level in _LEVELS
    ]
    waits = [one.seconds_to_claim / MINUTE for one in week if one.seconds_to_claim is not None]
    ends = Counter(one.status for one in week)
    judged = ends[Status.RESOLVED] + ends[Status.FALSE_ALARM]
    body = lines(
        words.spans("reports.weekly.heading", community=community.title, since=days[0].date().isoformat()),
        words.spans("reports.weekly.read", count=read),
        words.spans(
            "reports.weekly.cases",
            **{level: sum(one.values) for level, one in zip(_LEVELS, series, strict=True)},
        ),
        words.spans("reports.weekly.claim", median=median(waits), longest=max(waits)) if waits else (),
        words.spans(
            "reports.weekly.false",
            count=ends[Status.FALSE_ALARM],
            judged=judged,
            share=ends[Status.FALSE_ALARM] / judged,
        )
        if judged
        else (),
        words.spans("reports.weekly.open", open=ends[Status.OPEN], claimed=ends[Status.CLAIMED]),
        words.spans("reports.not_safe"),
    )
    ticks = [day.strftime("%m-%d") for day in days]
    return Card(body, attachment=bar_chart(words, "reports.weekly.chart", ticks, series), silent=True)
