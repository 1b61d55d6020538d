"""Entities, and ids that lead on after a join. No incident is regrouped: `eventwire rebuild` does that."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.add_column("incidents", sa.Column("merged_into", sa.Text(), nullable=True))
    retired = sa.text("merged_into IS NOT NULL")
    op.create_index(
        op.f("ix_incidents_merged_into"), "incidents", ["merged_into"], sqlite_where=retired, postgresql_where=retired
    )
    op.drop_index("ix_reports_incident", "reports")
    op.create_index("ix_reports_times", "reports", ["incident", "reported"])
    told = sa.text("account IS NOT NULL")
    op.create_index(
        "ix_reports_accounts",
        "reports",
        ["incident", "reported", "document_id"],
        sqlite_where=told,
        postgresql_where=told,
    )
    op.create_table(
        "incident_entities",
        sa.Column("entity", sa.Text(), nullable=False),
        sa.Column("incident", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("entity", "incident", name=op.f("pk_incident_entities")),
        sqlite_with_rowid=False,
    )
    op.create_index(op.f("ix_incident_entities_incident"), "incident_entities", ["incident"])
    op.create_table(
        "entity_names",
        sa.Column("entity_id", sa.Text(), nullable=False),
        sa.Column("alias_id", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("relation", sa.Text(), nullable=False),
        sa.Column("reports", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("entity_id", "alias_id", "text", "kind", "relation", name=op.f("pk_entity_names")),
        sqlite_with_rowid=False,
    )
    op.create_index(op.f("ix_entity_names_alias_id"), "entity_names", ["alias_id"])
