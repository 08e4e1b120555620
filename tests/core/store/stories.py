"""Things that happen to a store, and ways to look at what they leave behind."""

import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import psycopg
from ahocorasick_rs import BytesAhoCorasick
from nightlight.core.assessment import Level
from nightlight.core.cases import casework
from nightlight.core.cases.case import Excerpt, Note
from nightlight.core.cases.lifecycle import Flagged
from nightlight.core.chat import Address, Origin, Person
from nightlight.core.community import Coverage, Policy
from nightlight.core.store import audit, cases, communities, counts, feeds, marks, members, schema, team
from sqlalchemy import select

NOW = 1_800_000_000.0
MEMBER = Person("700100200", "Marigold Quince")
MODERATOR = Person("700100300", "Tobias Fennel")
OPTED_OUT = "700100400"
WORDS = "there is no way out for me, 撑不下去了"


def found_community(store, chat="garden"):
    with store.writing() as tx:
        found = communities.ensure(tx, "console", chat, "The garden", Policy(Coverage.EVERYONE, region="GB"))
        return communities.change(
            tx, found.id, lambda old: replace(old, announced=Coverage.EVERYONE, notice_id="1")
        )


def flag(tx, community, person=MEMBER, level=Level.RISK, words=WORDS):
    excerpt = Excerpt(words, NOW, level)
    return casework.open_or_join(tx, community, person, Origin.CHAT, excerpt, Flagged(level, 0.9), NOW)


def fill(store, community):
    """Put a row into every table. Returns the case."""
    with store.writing() as tx:
        case = flag(tx, community)
        cases.first_sight(tx, community.id, "1", WORDS, NOW)
        cases.add_note(tx, case.id, Note(MODERATOR, "we spoke on the phone", NOW))
        cases.add_copy(tx, case.id, Address(MODERATOR.id), "55")
        team.place(tx, community, MODERATOR, on_duty=True)
        members.choose(tx, community, OPTED_OUT, opted_out=True)
        audit.record(tx, community.id, audit.Deed(MODERATOR, "viewed", NOW, case_id=case.id))
        counts.add(tx, {(community.id, 20_000, "risk", 3): 12})
        marks.put(tx, community.id, "cursor:general", "99")
        feed, _ = feeds.add(tx, community.id, "feed", "https://blog.example/feed", "A diary")
        feeds.note_read(tx, feed.id, {"etag": "abc"}, 1, 0, NOW, NOW)
    return case


def contents(store):
    """Every table but the keyring, decrypted."""

    def plain(name, value):
        return store.keys.decrypt(value) if name.startswith("sealed") and value else value

    with store.reading() as tx:
        return {
            table.name: [
                {name: plain(name, value) for name, value in row.items()}
                for row in tx.execute(select(table).order_by(*table.primary_key)).mappings()
            ]
            for table in schema.metadata.sorted_tables
            if table is not schema.keyring
        }


def ciphertexts(store):
    columns = [
        one for table in schema.metadata.sorted_tables for one in table.c if one.name.startswith("sealed")
    ]
    with store.reading() as tx:
        values = [tx.execute(select(one)).scalars().all() for one in (*columns, schema.keyring.c.wrapped)]
    return {value for column in values for value in column if value}


def on_disk(url, request):
    """The bytes of SQLite's files, log and all, or of the PostgreSQL database's tables."""
    if url.get_backend_name() == "sqlite":
        # By another process: closing a file here would drop SQLite's locks on it.
        return subprocess.check_output(["cat", *Path(url.database).parent.glob("nightlight.db*")])
    with psycopg.connect(url.set(drivername="postgresql").render_as_string(), autocommit=True) as connection:
        connection.execute("CHECKPOINT")
        query = "SELECT pg_relation_filepath(relid) FROM pg_stat_user_tables"
        folder = request.getfixturevalue("postgres").folder / "data"
        return b"".join((folder / path).read_bytes() for (path,) in connection.execute(query))


def traces(values, raw):
    """Those of which a piece can be found. A value may span pages, so pieces are short."""
    pieces = {value[start : start + 16]: value for value in values for start in range(0, len(value) - 15, 64)}
    automaton = BytesAhoCorasick(list(pieces))
    owners = list(pieces.values())
    return {owners[index] for index, _, _ in automaton.find_matches_as_indexes(raw)}


def at_once(work, arguments):
    gate = threading.Barrier(len(arguments))

    def run(argument):
        gate.wait()
        return work(argument)

    with ThreadPoolExecutor(len(arguments)) as pool:
        return list(pool.map(run, arguments))
