"""`nightlight search`."""

from typing import Annotated

import typer

from .options import TOP, Html, JsonLines, RulesOnly, Top


def search(
    words: Annotated[
        list[str], typer.Argument(metavar="WORD...", help="Each is searched for; put a phrase in quotes.")
    ],
    as_json: JsonLines = False,
    html: Html = None,
    rules_only: RulesOnly = False,
    top: Top = TOP,
    limit: Annotated[int, typer.Option(min=1, max=200, help="Hits for each word on each engine.")] = 30,
) -> None:
    """Search for public posts, download them, and rank them."""
    import asyncio

    from ...adapters.feeds import search as searching
    from ..feeds.outside import open_outside
    from ..settings import load_settings
    from ..wording import wording
    from .feed_silence import drop_silenced
    from .loading import load_detector
    from .results import Results, public_row

    settings = load_settings()
    results, outside = Results(as_json, html), open_outside(settings)
    found, english = searching.Search(), wording("en")

    async def gather() -> None:
        task = asyncio.create_task(searching.search(outside, words, found, limit))
        with results.progress() as show:
            while not task.done():
                await asyncio.wait([task], timeout=0.2)
                show(f"{len(found.hits)} posts", found.steps_done, found.steps)
        await outside.web.close()
        task.result()

    asyncio.run(gather())
    for engine, problem in found.failures.items():
        why = english.text(f"feeds.problem.{problem}")
        results.note(english.text("search.engine_failed", engine=engine, why=why))
    if not found.answered:
        raise typer.Exit(1)
    if found.summaries_only:
        results.note(english.text("search.summaries_only", count=found.summaries_only))
    rows = [public_row(post, engine) for engine, post in drop_silenced(settings, found.hits.values())]
    assessments = load_detector(rules_only).assess_many(row.post for row in rows)
    for row, assessment in zip(rows, assessments, strict=True):
        results.add(row, assessment)
    results.finish(f"Search for {', '.join(words)}", top)
