"""An original's copies are found by their records, whether or not those are resolved."""

import sqlalchemy as sa
from alembic import op

revision = "0018"
down_revision = "0017"


def upgrade() -> None:
    is_copy = sa.text("duplicate_of IS NOT NULL")
    op.create_index(
        "ix_extractions_duplicate_of", "extractions", ["duplicate_of"], sqlite_where=is_copy, postgresql_where=is_copy
    )
