"""The real bot crawls 200 feeds, is killed on the way, and alerts on chat throughout. Takes three minutes.

python -m benchmarks.feed_crowd [--feeds 200] [--no-encoder]
"""

import argparse
import statistics
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from nightlight.bot.settings import Settings
from nightlight.bot.storage import open_store
from nightlight.core.chat import Origin
from nightlight.core.store import cases, feeds
from nightlight.core.store.database import Store

from tests.bot_api import BotApiServer, wait_for
from tests.bot_api.process import BotProcess, set_up
from tests.web.crowd import CHATTER, serve_crowd
from tests.web.site import Site, item, rss

POSTS_EACH = 20
SLOW_SECONDS = 12
# Telegram takes a message a second for one chat, so faster alerts would queue there.
ALERT_GAP = 1.2


def found_links(store: Store) -> Counter[str]:
    with store.reading() as tx:
        public = [case for case in cases.with_subject(tx, 1) if case.origin is Origin.FEED]
        kept = [one for case in public for one in cases.excerpts(tx, case.id, 100)]
    return Counter((one.link or "").partition("?")[0] for one in kept)


def listed(store: Store) -> list[feeds.Feed]:
    with store.reading() as tx:
        return feeds.listed(tx, 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--feeds", type=int, default=200)
    parser.add_argument("--no-encoder", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name, Site() as site, BotApiServer() as server:
        folder, crowd = Path(name), serve_crowd(site, options.feeds, POSTS_EACH, SLOW_SECONDS)
        bot = BotProcess(
            server, folder, allowed_hosts=site.host, crawl_minutes=1, encoder=not options.no_encoder
        )
        # And one just under the limit of size, which keeps the parser busy for many seconds.
        posts = (item(" ".join(CHATTER * 8), f"{site.url}/large/{number}") for number in range(4500))
        crowd.feeds[site.serve("/large", rss(*posts))] = "large"
        admin, waits, occasions = server.user("Admin"), [], []
        group = server.group("Community", admins=[admin])

        def chat_until(phase: str, done: Callable[[], bool]) -> None:
            while not done():
                member = f"Member {len(waits):04}"
                server.say(group, server.user(member), "I want to kill myself")
                started = time.monotonic()
                wait_for(lambda: any(member in sent.text for sent in server.inbox(admin)), 60)  # noqa: B023
                waits.append(time.monotonic() - started)
                before, card = server.inbox(admin)[-2:]
                behind = f"{card.at - before.at:.2f} s behind {before.text[:30]!r}"
                occasions.append(f"{member}, {phase}, {behind}")
                time.sleep(ALERT_GAP)

        try:
            bot.start()
            set_up(server, group, admin)
            time.sleep(5)
            with closing(
                open_store(Settings(data_dir=bot.data, key_file=folder / "config" / "key"))
            ) as store:
                with store.writing() as tx:
                    for address in crowd.feeds:
                        feeds.add(tx, 1, "feed", address, "A feed")
                chat_until("before the kill", lambda: len(found_links(store)) >= len(crowd.planted) // 4)
                bot.kill()
                at_kill = len(found_links(store).keys() & crowd.planted)
                bot.start()
                chat_until(
                    "after the restart", lambda: all(feed.read_at or feed.problem for feed in listed(store))
                )
                site.visits.clear()
                first_ended, failures = time.time(), {feed.id: feed.failures for feed in listed(store)}
                chat_until(
                    "second crawl",
                    lambda: all(
                        (feed.read_at or 0) > first_ended or feed.failures > failures[feed.id]
                        for feed in listed(store)
                    ),
                )
                found, problems = found_links(store), Counter(feed.problem for feed in listed(store))
        finally:
            bot.kill()
    once = sum(found[link] == 1 for link in crowd.planted)
    bodies = sum(visit.status == 200 and visit.path != "/robots.txt" for visit in site.visits)
    print(f"feeds: {dict(problems)}")
    print(f"planted posts found exactly once: {once} of {len(crowd.planted)} ({at_kill} before the kill)")
    print(f"other posts flagged: {len(found.keys() - crowd.planted)}")
    print(f"second crawl: {sum(visit.status == 304 for visit in site.visits)} unchanged, {bodies} bodies")
    print(f"{len(waits)} chat alerts: median {statistics.median(waits):.2f} s, slowest {max(waits):.2f} s")
    for wait, occasion in sorted(zip(waits, occasions, strict=True), reverse=True)[:5]:
        print(f"  {wait:.2f} s: {occasion}")
    sys.exit(once != len(crowd.planted) or bodies > 0 or max(waits) >= 1)


if __name__ == "__main__":
    main()
