"""Watchlists and their alerts; receivers that are gone; entities' roles, and when an incident last changed."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.add_column("webhooks", sa.Column("watchlist", sa.Text(), nullable=True))
    op.add_column("webhooks", sa.Column("disabled_at", sa.Double(), nullable=True))
    op.add_column("incident_entities", sa.Column("roles", sa.Text(), server_default=sa.text("''"), nullable=False))
    op.add_column("incident_bodies", sa.Column("changed_at", sa.Double(), server_default="0", nullable=False))
    op.create_table(
        "watchlists",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("body", sa.Text(), nullable=False),
        sa.Column("size", sa.Integer(), nullable=False),
        sa.Column("error", sa.Text(), nullable=True),
        sa.Column("paused_until", sa.Double(), server_default="0", nullable=False),
        sa.PrimaryKeyConstraint("name", name=op.f("pk_watchlists")),
    )
    op.create_table(
        "watched_names",
        sa.Column("watchlist", sa.Text(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("aliases", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("watchlist", "position", name=op.f("pk_watched_names")),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "watched_entities",
        sa.Column("watchlist", sa.Text(), nullable=False),
        sa.Column("entity", sa.Text(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("watchlist", "entity", "position", name=op.f("pk_watched_entities")),
        sqlite_with_rowid=False,
    )
    op.create_index(op.f("ix_watched_entities_entity"), "watched_entities", ["entity"])
    op.create_table(
        "alerts",
        sa.Column("number", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("watchlist", sa.Text(), nullable=False),
        sa.Column("incident_id", sa.Text(), nullable=False),
        sa.Column("is_news", sa.Boolean(), nullable=False),
        sa.Column("raised_at", sa.Double(), nullable=False),
        sa.Column("due_at", sa.Double(), nullable=True),
        sa.PrimaryKeyConstraint("number", name=op.f("pk_alerts")),
    )
    op.create_index(op.f("ix_alerts_incident_id"), "alerts", ["incident_id", "watchlist"], unique=True)
    op.create_index("ix_alerts_news", "alerts", ["watchlist", "is_news", "number"])
    due = sa.text("due_at IS NOT NULL")
    op.create_index(op.f("ix_alerts_due_at"), "alerts", ["due_at"], sqlite_where=due, postgresql_where=due)
