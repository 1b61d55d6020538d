"""What workers share about a model: its dialect, their load on it, and how far ahead its deadlines were set."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column("gates", sa.Column("paused_for", sa.Double(), server_default="0", nullable=False))
    op.add_column("gates", sa.Column("booked_for", sa.Double(), server_default="0", nullable=False))
    # Rows that are keyed by a name alone would never be resumed, now that a key names the server too.
    op.execute("UPDATE gates SET pauses = 0, paused_until = 0, reason = NULL")
    op.create_table(
        "model_dialects",
        sa.Column("model", sa.Text(), nullable=False),
        sa.Column("body", sa.Text(), nullable=False),
        sa.Column("learnt_at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("model", name=op.f("pk_model_dialects")),
    )
    op.create_table(
        "model_reports",
        sa.Column("model", sa.Text(), nullable=False),
        sa.Column("worker", sa.Text(), nullable=False),
        sa.Column("body", sa.Text(), nullable=False),
        sa.Column("posted_at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("model", "worker", name=op.f("pk_model_reports")),
    )
