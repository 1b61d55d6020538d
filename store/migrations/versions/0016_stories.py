"""Each incident's story. Nothing alerts, and nothing comes again in the stream of changes."""

import sqlalchemy as sa
from alembic import op

from eventwire.store.incidents.stories import derive_all

revision = "0016"
down_revision = "0015"


def upgrade() -> None:
    op.add_column("reports", sa.Column("story_mark", sa.Integer()))
    op.add_column("incidents", sa.Column("story_id", sa.Text()))
    linked = sa.text("story_id IS NOT NULL")
    op.create_index("ix_incidents_story_id", "incidents", ["story_id"], sqlite_where=linked, postgresql_where=linked)
    op.create_table(
        "past_stories",
        sa.Column("story_id", sa.Text(), primary_key=True),
        sa.Column("incident", sa.BigInteger(), primary_key=True, index=True),
        sqlite_with_rowid=False,
    )
    derive_all(op.get_bind(), announce=False)
    op.drop_index("ix_incidents_listing", "incidents")
    op.drop_index("ix_incidents_news", "incidents")
    order, filters = ["day", "reported", "number"], ["event_type", "confidence", "sources", "profile"]
    op.create_index("ix_incidents_listing", "incidents", [*order, "modality", *filters, "story_id"])
    op.create_index(
        "ix_incidents_news",
        "incidents",
        [*order, *filters, "is_news", "story_id"],
        sqlite_where=sa.text("is_news = 1"),
        postgresql_where=sa.text("is_news"),
    )
