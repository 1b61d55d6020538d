"""A feed counts the entries that it no longer remembers."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("feeds", sa.Column("forgotten", sa.BigInteger(), server_default="0", nullable=False))
