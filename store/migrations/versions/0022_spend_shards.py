"""A day's spending is kept in several rows, so that workers do not queue for one."""

import sqlalchemy as sa
from alembic import op

revision = "0022"
down_revision = "0021"


def upgrade() -> None:
    with op.batch_alter_table("spend") as table:
        table.add_column(sa.Column("shard", sa.Integer(), nullable=False, server_default="0"))
        table.drop_constraint("pk_spend", type_="primary")
        table.create_primary_key("pk_spend", ["day", "agent", "model", "error", "shard"])
