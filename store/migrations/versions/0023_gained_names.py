"""A story that a watchlist knows may alert again, for a watched name that it gains."""

import sqlalchemy as sa
from alembic import op

revision = "0023"
down_revision = "0022"


def upgrade() -> None:
    op.add_column("alerts", sa.Column("gained", sa.Text(), nullable=False, server_default=""))
    op.drop_index("ix_alerts_incident_id", "alerts")
    op.create_index("ix_alerts_incident_id", "alerts", ["incident_id", "watchlist", "gained"], unique=True)
