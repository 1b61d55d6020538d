"""Full-text search over articles. The stored ones wait to be indexed, as new ones do."""

import sqlalchemy as sa
from alembic import op

revision = "0019"
down_revision = "0018"


def upgrade() -> None:
    op.add_column("documents", sa.Column("is_indexed", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.create_index(
        "ix_documents_unindexed",
        "documents",
        ["number"],
        sqlite_where=sa.text("is_indexed = 0"),
        postgresql_where=sa.text("NOT is_indexed"),
    )
    serial = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
    op.create_table(
        "indexed_texts",
        sa.Column("number", serial, primary_key=True, autoincrement=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("title", sa.Text()),
    )
    if op.get_bind().dialect.name == "sqlite":
        op.execute("CREATE VIRTUAL TABLE article_search USING fts5(words, tokenize='ascii', content='')")
    else:
        op.execute("CREATE TABLE article_search (rowid bigint PRIMARY KEY, words tsvector NOT NULL)")
        op.execute("CREATE INDEX ix_article_search_words ON article_search USING gin (words)")
