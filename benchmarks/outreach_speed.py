"""Time and peak memory of scan, search, crawl and the report, at a usual size and beyond.

python -m benchmarks.outreach_speed CORPORA [--only scan|formats|report|search|crawl]
"""

import argparse
import csv
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import chain, cycle, islice
from pathlib import Path

from tests.web.crowd import PLANTED
from tests.web.site import Answer, Site, article, item, rss, searxng
from tests.workbooks import save_workbook

PROGRAM = Path(sys.executable).with_name("nightlight")
# Each answer takes as long as a nearby server's.
LATENCY = 0.1
# A child inherits its parent's peak memory, so a small process stands between.
MEASURE = """
import os, subprocess, sys
_, status, used = os.wait4(subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL).pid, 0)
print(used.ru_utime + used.ru_stime, used.ru_maxrss // 1024)
sys.exit(bool(status))
"""


def run(label: str, *arguments: object, **settings: object) -> None:
    environment = os.environ | {f"NIGHTLIGHT_{name.upper()}": str(value) for name, value in settings.items()}
    command, started = [sys.executable, "-c", MEASURE, PROGRAM, *map(str, arguments)], time.monotonic()
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    cpu, peak = done.stdout.split()
    print(f"{label:<44}{time.monotonic() - started:7.1f} s {float(cpu):7.1f} s CPU {peak:>6} MB", flush=True)


def chat(corpora: Path, count: int) -> Iterator[str]:
    """Ordinary messages, half in each language, each made distinct."""
    pools = []
    for language in "en", "zh":
        rows = map(json.loads, (corpora / "dev" / f"{language}.jsonl").read_bytes().splitlines())
        pools.append([" ".join(row["text"].split()) for row in rows if row["label"] == "none"])
    mixed = [text for pair in zip(*pools, strict=False) for text in pair]
    return (f"{text} {number}" for number, text in enumerate(islice(cycle(mixed), count)))


def scan(folder: Path, corpora: Path) -> None:
    file = folder / "chat.txt"
    for count in 10_000, 100_000, 1_000_000:
        with file.open("w", encoding="utf-8") as out:
            out.writelines(f"{text}\n" for text in chat(corpora, count))
        run(f"scan --json --html, {count:,} lines", "scan", file, "--json", "--html", folder / "out.html")


def formats(folder: Path, corpora: Path) -> None:
    """Short, distinct texts by a thousand users, so that reading is most of the work."""
    names = "date", "from", "text"

    def rows(count: int) -> Iterator[tuple[str, ...]]:
        return (("2024-03-14T02:30:00", f"User {n % 1000}", f"ok 明天再说吧 {n}") for n in range(count))

    for count in 100_000, 1_000_000:
        with (folder / "chat.csv").open("w", encoding="gbk", newline="") as out:
            csv.writer(out).writerows(chain([names], rows(count)))
        lines = [json.dumps(dict(zip(names, row, strict=True))) for row in rows(count)]
        (folder / "chat.jsonl").write_text("\n".join(lines))
        messages = ",\n".join(
            f'{{"id": 1, "type": "message", "from_id": "user1", {line[1:]}' for line in lines
        )
        (folder / "result.json").write_text(f'{{"name": "Chat", "messages": [\n{messages}]}}')
        save_workbook(folder / "chat.xlsx", chain([names], rows(count)))
        for name in "chat.csv", "chat.jsonl", "result.json", "chat.xlsx":
            run(f"scan, {name}, {count:,} rows", "scan", folder / name, encoder="off")


def report(folder: Path, corpora: Path) -> None:
    from playwright.sync_api import sync_playwright

    file, page_file = folder / "flagged.jsonl", folder / "report.html"
    for count in 500, 5000:
        rows = ({"text": f"{PLANTED} {n}", "time": 1_710_000_000 + 600 * n} for n in range(count))
        file.write_text("\n".join(map(json.dumps, rows)))
        run(
            f"scan --rules-only --html, {count:,} findings", "scan", file, "--rules-only", "--html", page_file
        )
        with sync_playwright() as playwright:
            page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            started = time.monotonic()
            page.goto(page_file.as_uri())
            page.get_by_text("1. Risk", exact=True).wait_for()
            seconds = time.monotonic() - started
            print(f"  {page_file.stat().st_size / 1e6:.1f} MB, open in Chromium in {seconds:.1f} s")


def search(folder: Path, corpora: Path) -> None:
    for keywords in 1, 10:
        with Site() as site:
            texts = enumerate(chat(corpora, 30 * keywords))
            hits = [
                (site.serve(f"/{n}", Answer(article(text), delay=LATENCY)), "A blog", "…")
                for n, text in texts
            ]
            site.serve("/search", lambda visit, hits=hits: searxng(hits[30 * int(visit.query["q"]) :])(visit))
            run(f"search, {len(hits)} pages", "search", *range(keywords), searxng_url=site.url)


def crawl(folder: Path, corpora: Path) -> None:
    for count in 20, 200:
        with Site() as site:
            posts = (item(text, f"{site.url}/post/{n}") for n, text in enumerate(chat(corpora, 20 * count)))
            addresses = [
                site.serve(f"/{n}", Answer(rss(*islice(posts, 20)), delay=LATENCY)) for n in range(count)
            ]
            places = {"data_dir": folder / f"data{count}", "key_file": folder / "key"}
            run(f"feeds add, {count} feeds", "feeds", "add", *addresses, **places)
            run(f"feeds crawl, {count} feeds of 20 posts", "feeds", "crawl", **places)
            run(f"feeds crawl, {count} unchanged feeds", "feeds", "crawl", **places)


def main() -> None:
    parts = {part.__name__: part for part in (scan, formats, report, search, crawl)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--only", choices=parts, action="append")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for name in options.only or parts:
            parts[name](Path(folder), options.corpora)


if __name__ == "__main__":
    main()
