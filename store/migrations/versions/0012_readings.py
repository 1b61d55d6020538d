"""What must outlast `prune` and `delete`: what was read, what has alerted, and what was deleted."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"

# The latest extraction that gave each record a result. One that is being retried has its earlier events.
_READ = """
INSERT INTO readings (document_id, profile, revision, extraction_id, status)
SELECT document_id, profile, revision, id, status FROM (
    SELECT e.document_id, e.profile, e.revision, e.id, e.status, row_number() OVER (
        PARTITION BY e.document_id, e.profile ORDER BY e.id = r.extraction_id DESC, e.finished_at DESC
    ) AS place
    FROM extractions e JOIN records r ON r.document_id = e.document_id AND r.profile = e.profile
    WHERE e.status IN ('done', 'partial', 'duplicate') AND e.finished_at IS NOT NULL
        AND (e.purpose != 'trial' OR e.id = r.extraction_id)
) ranked WHERE place = 1
"""
# Nothing says which profile read a pruned document, so it stays known to each that there is.
_PRUNED = """
INSERT INTO readings (document_id, profile, revision, extraction_id, status)
SELECT d.id, p.name, d.revision, '', 'done' FROM documents d CROSS JOIN profiles p
WHERE d.deleted_at IS NULL AND NOT EXISTS (SELECT 1 FROM extractions e WHERE e.document_id = d.id)
"""
_UNREAD_ORIGINALS = """
UPDATE stories SET unsettled = newest WHERE carrier = document_id AND document_id IN (
    SELECT document_id FROM extractions WHERE status IN ('failed', 'cancelled')
)
"""


def upgrade() -> None:
    op.create_table(
        "readings",
        sa.Column("document_id", sa.Text(), nullable=False),
        sa.Column("profile", sa.Text(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("extraction_id", sa.Text(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("document_id", "profile", name=op.f("pk_readings")),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "past_alerts",
        sa.Column("document_id", sa.Text(), nullable=False),
        sa.Column("watchlist", sa.Text(), nullable=False),
        sa.Column("incident_id", sa.Text(), nullable=False),
        sa.Column("entity", sa.Text(), nullable=False),
        sa.Column("profile", sa.Text(), nullable=False),
        sa.Column("event_type", sa.Text(), nullable=False),
        sa.Column("modality", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("document_id", "watchlist", "incident_id", "entity", name=op.f("pk_past_alerts")),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "deleted_texts",
        sa.Column("key", sa.BigInteger(), nullable=False),
        sa.Column("document_id", sa.Text(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("fingerprint", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("key", "document_id", "revision", name=op.f("pk_deleted_texts")),
    )
    for statement in (_READ, _PRUNED, _UNREAD_ORIGINALS):
        op.execute(statement)
