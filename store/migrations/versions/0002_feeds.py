"""Feeds, their entries, and the index of stories."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "feeds",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("title", sa.Text()),
        sa.Column("recipe_id", sa.Text(), nullable=False),
        sa.Column("own_model", sa.Boolean(), nullable=False),
        sa.Column("interval", sa.Double(), nullable=False),
        sa.Column("full_text", sa.Boolean(), nullable=False),
        sa.Column("secrets", sa.Text(), nullable=False),
        sa.Column("etag", sa.Text()),
        sa.Column("last_modified", sa.Text()),
        sa.Column("ttl", sa.Double()),
        sa.Column("epoch", sa.Integer(), server_default="0", nullable=False),
        sa.Column("next_at", sa.Double()),
        sa.Column("sent_until", sa.Double(), server_default="0", nullable=False),
        sa.Column("lease_until", sa.Double(), server_default="0", nullable=False),
        sa.Column("slow", sa.Boolean(), nullable=False),
        sa.Column("failures", sa.Integer(), server_default="0", nullable=False),
        sa.Column("last_success", sa.Double()),
        sa.Column("last_error", sa.Text()),
        sa.Column("last_error_at", sa.Double()),
        sa.PrimaryKeyConstraint("id", name="pk_feeds"),
    )
    op.create_index("ix_feeds_next_at", "feeds", ["next_at"])
    op.create_table(
        "feed_entries",
        sa.Column("feed_id", sa.Text(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("guid", sa.Text()),
        sa.Column("link", sa.Text()),
        sa.Column("title", sa.Text()),
        sa.Column("content", sa.Text(), nullable=False),
        sa.Column("stored_at", sa.Double(), nullable=False),
        sa.Column("body", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("feed_id", "key", name="pk_feed_entries"),
    )
    for column in ("guid", "link", "title", "content"):
        op.create_index(f"ix_feed_entries_feed_id_{column}", "feed_entries", ["feed_id", column])
    op.create_table(
        "stories",
        sa.Column("number", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("scope", sa.Text(), nullable=False),
        sa.Column("document_id", sa.Text(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("extraction_id", sa.Text(), nullable=False),
        sa.Column("feed_id", sa.Text(), nullable=False),
        sa.Column("carrier", sa.Text(), nullable=False),
        sa.Column("newest", sa.Boolean(), nullable=False),
        sa.Column("unsettled", sa.Boolean(), nullable=False),
        sa.Column("exact", sa.BigInteger(), nullable=False),
        sa.Column("link", sa.BigInteger()),
        sa.Column("title", sa.Text()),
        sa.Column("published", sa.Double()),
        sa.Column("stored_at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("number", name="pk_stories"),
    )
    for column in ("document_id", "carrier", "stored_at"):
        op.create_index(f"ix_stories_{column}", "stories", [column])
    op.create_index(
        "ix_stories_unsettled",
        "stories",
        ["unsettled"],
        sqlite_where=sa.text("unsettled = 1"),
        postgresql_where=sa.text("unsettled"),
    )
    op.create_table(
        "story_keys",
        sa.Column("key", sa.BigInteger(), nullable=False),
        sa.Column("story", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("key", "story", name="pk_story_keys"),
        sqlite_with_rowid=False,
    )
    op.create_index("ix_story_keys_story", "story_keys", ["story"])
