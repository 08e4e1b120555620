"""The tables. A `sealed` column is encrypted, and a person is looked up by keyed hash alone."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    String,
    Table,
    Text,
    UniqueConstraint,
)

metadata = MetaData()

# SQLite numbers rows only in a plain INTEGER column, which has 64 bits there anyway.
RowId = BigInteger().with_variant(Integer, "sqlite")


def community_column(*, primary_key: bool = False) -> Column[int]:
    """Ties a row to its community, and has it erased with that."""
    return Column(
        "community_id", Integer, ForeignKey("communities.id"), nullable=False, primary_key=primary_key
    )


def _case_column(*, nullable: bool) -> Column[int]:
    return Column("case_id", RowId, ForeignKey("cases.id", ondelete="CASCADE"), nullable=nullable, index=True)


keyring = Table(
    "keyring",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("fingerprint", String, nullable=False),
    Column("wrapped", LargeBinary, nullable=False),
)

communities = Table(
    "communities",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("platform", String, nullable=False),
    Column("chat", String, nullable=False),
    Column("title", Text, nullable=False),
    Column("policy", Text, nullable=False),
    Column("announced", String),
    Column("notice_id", String),
    Column("removed_at", Double),
    # New at every change, so that readers can keep a parsed copy.
    Column("revision", String, nullable=False),
    UniqueConstraint("platform", "chat", name="one_community_a_chat"),
)

preferences = Table(
    "preferences",
    metadata,
    Column("member", LargeBinary, primary_key=True),
    community_column(primary_key=True),
    Column("opted_out", Boolean, nullable=False),
    Column("consented", Boolean, nullable=False),
    Column("selfcheck", Boolean, nullable=False),
)

team = Table(
    "team",
    metadata,
    community_column(primary_key=True),
    Column("member", LargeBinary, primary_key=True, index=True),
    Column("sealed", LargeBinary, nullable=False),
)

cases = Table(
    "cases",
    metadata,
    Column("id", RowId, primary_key=True),
    community_column(),
    Column("origin", String, nullable=False),
    Column("member", LargeBinary, index=True),
    Column("sealed", LargeBinary),
    Column("level", String, nullable=False),
    Column("score", Double, nullable=False),
    Column("status", String, nullable=False),
    Column("opened_at", Double, nullable=False),
    Column("active_at", Double, nullable=False),
    Column("alerted_at", Double),
    Column("delivered_at", Double),
    Column("first_claimed_at", Double),
    Column("closed_at", Double),
    Column("escalations", Integer, nullable=False),
    Column("escalate_at", Double),
    Column("asked_at", Double),
    Column("waiting", Boolean, nullable=False),
    Column("apologise_at", Double),
    Column("due_at", Double, index=True),
    Index("cases_by_closing", "community_id", "closed_at"),
    Index("cases_by_opening", "community_id", "opened_at"),
    # An old card's buttons must never come to mean a newer case.
    sqlite_autoincrement=True,
)
Index(
    "one_open_case_a_member",
    cases.c.community_id,
    cases.c.member,
    cases.c.origin,
    unique=True,
    sqlite_where=cases.c.closed_at.is_(None),
    postgresql_where=cases.c.closed_at.is_(None),
)

# A case's excerpts, its notes, and the places where its card stands.
entries = Table(
    "entries",
    metadata,
    Column("id", RowId, primary_key=True),
    _case_column(nullable=False),
    Column("kind", String, nullable=False),
    Column("sealed", LargeBinary, nullable=False),
)

# Keyed hashes of the messages that went into a case, tied to no case and no member.
seen = Table(
    "seen",
    metadata,
    Column("fingerprint", LargeBinary, primary_key=True),
    community_column(),
    Column("at", Double, nullable=False, index=True),
)

outbox = Table(
    "outbox",
    metadata,
    Column("id", RowId, primary_key=True),
    community_column(),
    _case_column(nullable=True),
    Column("kind", String, nullable=False),
    # A keyed hash of the address: parcels in one lane leave one after another.
    Column("lane", LargeBinary, nullable=False, index=True),
    Column("priority", Integer, nullable=False),
    Column("key", String, nullable=False),
    Column("created_at", Double, nullable=False),
    Column("due_at", Double, nullable=False, index=True),
    Column("leased", Boolean, nullable=False),
    Column("attempts", Integer, nullable=False),
    Column("sealed", LargeBinary, nullable=False),
    sqlite_autoincrement=True,
)

counts = Table(
    "counts",
    metadata,
    community_column(primary_key=True),
    Column("day", Integer, primary_key=True),
    Column("measure", String, primary_key=True),
    Column("bucket", Integer, primary_key=True),
    Column("messages", BigInteger, nullable=False),
)

audit = Table(
    "audit",
    metadata,
    Column("id", RowId, primary_key=True),
    community_column(),
    _case_column(nullable=True),
    Column("at", Double, nullable=False, index=True),
    Column("sealed", LargeBinary, nullable=False),
    Index("audit_by_community", "community_id", "id"),
)

# Small facts about a community: how far a channel was read, when a report last went out.
marks = Table(
    "marks",
    metadata,
    community_column(primary_key=True),
    Column("name", String, primary_key=True),
    Column("value", String, nullable=False),
)

feeds = Table(
    "feeds",
    metadata,
    Column("id", Integer, primary_key=True),
    community_column(),
    Column("fingerprint", LargeBinary, nullable=False),
    Column("sealed", LargeBinary, nullable=False),
    Column("sealed_place", LargeBinary),
    Column("paused", Boolean, nullable=False, default=False),
    Column("due_at", Double, nullable=False, default=0),
    # Nobody crawls it before then: a process has leased it, or the site asked for a pause.
    Column("held_until", Double, nullable=False, default=0),
    Column("leased", Boolean, nullable=False, default=False),
    Column("read_at", Double),
    Column("failures", Integer, nullable=False, default=0),
    Column("problem", String),
    Column("reported", Boolean, nullable=False, default=False),
    Column("posts", BigInteger, nullable=False, default=0),
    Column("found", BigInteger, nullable=False, default=0),
    UniqueConstraint("community_id", "fingerprint", name="one_feed_an_address"),
    # A removed feed's number must never come to mean another.
    sqlite_autoincrement=True,
)
