"""Public feeds."""

import sqlalchemy as sa
from alembic import op

revision = "2"
down_revision = "1"


def upgrade() -> None:
    op.create_table(
        "feeds",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("community_id", sa.Integer(), sa.ForeignKey("communities.id"), nullable=False),
        sa.Column("fingerprint", sa.LargeBinary(), nullable=False),
        sa.Column("sealed", sa.LargeBinary(), nullable=False),
        sa.Column("sealed_place", sa.LargeBinary()),
        sa.Column("paused", sa.Boolean(), nullable=False),
        sa.Column("due_at", sa.Double(), nullable=False),
        sa.Column("held_until", sa.Double(), nullable=False),
        sa.Column("leased", sa.Boolean(), nullable=False),
        sa.Column("read_at", sa.Double()),
        sa.Column("failures", sa.Integer(), nullable=False),
        sa.Column("problem", sa.String()),
        sa.Column("reported", sa.Boolean(), nullable=False),
        sa.Column("posts", sa.BigInteger(), nullable=False),
        sa.Column("found", sa.BigInteger(), nullable=False),
        sa.UniqueConstraint("community_id", "fingerprint", name="one_feed_an_address"),
        sqlite_autoincrement=True,
    )
