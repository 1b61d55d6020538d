"""SQLite now always overwrites what it frees. A file written without that is marked for `delete` to rewrite."""

import sqlalchemy as sa
from alembic import op

revision = "0020"
down_revision = "0019"


def upgrade() -> None:
    connection = op.get_bind()
    if connection.dialect.name != "sqlite" or connection.scalar(sa.text("SELECT 1 FROM documents LIMIT 1")) is None:
        return
    if not connection.scalar(sa.text("SELECT sqlite_compileoption_used('SECURE_DELETE')")):
        op.execute("PRAGMA user_version=1")
