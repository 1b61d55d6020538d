"""A watchlist knows each entity of an incident by itself, so that a story's further watched name alerts too."""

import sqlalchemy as sa
from alembic import op

revision = "0023"
down_revision = "0022"


def upgrade() -> None:
    op.add_column("alerts", sa.Column("entity", sa.Text(), nullable=False, server_default=""))
    op.drop_index("ix_alerts_incident_id", "alerts")
    op.create_index("ix_alerts_incident_id", "alerts", ["incident_id", "watchlist", "entity"], unique=True)
