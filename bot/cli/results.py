"""The outputs that `scan`, `search` and `feeds crawl` share: a ranked list, JSON lines and the report."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn
from rich.text import Text

from ...adapters.feeds.posts import PublicPost
from ...adapters.files import Row
from ...adapters.report.findings import Finding, Findings
from ...adapters.report.page import check_destination, write_report
from ...core.assessment import MAX_TEXT_LENGTH, Assessment, Level, Post
from .terminal import NO_GUARANTEE, heading, highlighted, json_line, one_line, open_console, remark, why


class Results:
    def __init__(self, as_json: bool, html: Path | None, inputs: Iterable[Path] = ()) -> None:
        if html:
            check_destination(html, inputs)
        self.findings = Findings()
        self._as_json, self._html = as_json, html
        self._console = open_console(as_json=as_json)

    def add(self, row: Row, assessment: Assessment) -> None:
        self.findings.add(row, assessment)
        if self._as_json:
            post = row.post
            line = json_line(
                post.text,
                assessment,
                source=row.source,
                line=row.line or None,
                link=row.link,
                time=post.time and post.time.isoformat(),
                user=post.user,
                repost=post.repost,
            )
            sys.stdout.write(line)

    def note(self, gap: str) -> None:
        """Say what was not read, now and in the report."""
        self.findings.notes.append(gap)
        remark(gap)

    @contextmanager
    def progress(self) -> Iterator[Callable[[str, int, int | None], None]]:
        """A bar for a person who is watching, unless lines of JSON are scrolling past them."""
        quiet = not sys.stderr.isatty() or (self._as_json and sys.stdout.isatty())
        columns = TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn()
        console = Console(stderr=True)
        with Progress(*columns, console=console, transient=True, redirect_stdout=False, disable=quiet) as bar:
            task = bar.add_task("Starting", total=None)
            yield lambda doing, done, total: bar.update(task, description=doing, completed=done, total=total)

    def finish(self, title: str, top: int, for_report: Findings | None = None) -> None:
        if self._html:
            write_report(
                self._html,
                f"{title} · {self.findings.read:,} read{' just now' if for_report else ''}",
                for_report or self.findings,
                why,
            )
        if not self._as_json:
            for rank, finding in enumerate(self.findings.ranked()[:top], 1):
                self._print(rank, finding)
            self._console.print(self._summary(top))
        if self._html:
            remark(f"wrote {self._html}. It holds personal data, and only you can read it.")

    def _print(self, rank: int, finding: Finding) -> None:
        row, post = finding.row, finding.row.post
        place = f"{row.source}:{row.line}" if row.line else row.source
        facts = (
            place,
            post.time and f"{post.time:%Y-%m-%d %H:%M}",
            post.user,
            post.repost and "reposted",
            row.link,
        )
        indent = "\n     "
        where = Text(" · ".join(one_line(fact) for fact in facts if fact), "dim")
        words = highlighted(finding.glimpse, self._console)
        self._console.print(
            Text.assemble(f"{rank:>3}. ", heading(finding.assessment), indent, words, indent, where, "\n")
        )

    def _summary(self, top: int) -> str:
        found = self.findings
        if not found.read:
            return "There was nothing new to read."
        counts = (f"{found.counts[level]:,} {level}" for level in (Level.URGENT, Level.RISK, Level.DISTRESS))
        summary = f"Read {found.read:,}: {', '.join(counts) if found.flagged else 'nothing flagged'}."
        if found.flagged > top:
            summary += f" These are the gravest {top:,}; for more, use --top, --html or --json."
        return f"{summary}\n{NO_GUARANTEE}"


def public_row(post: PublicPost, source: str) -> Row:
    """Its time is this machine's, so that posts from many zones share one timeline."""
    time = post.time and (post.time.astimezone() if post.time.tzinfo else post.time).replace(tzinfo=None)
    return Row(Post(post.text[:MAX_TEXT_LENGTH], time, post.repost, post.author), None, source, post.link)
