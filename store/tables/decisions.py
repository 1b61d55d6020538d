"""The log of decisions. Whatever quotes an article is in `rulings`, and goes when the article does."""

from sqlalchemy import BigInteger, Column, Double, Index, Table, Text

from .base import Serial, metadata

decisions = Table(
    "decisions",
    metadata,
    Column("number", Serial, primary_key=True),  # taken under the incidents' lock, so these commit in order
    Column("made_at", Double, nullable=False),
    Column("reviewer", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("incident", Text),
    Column("undoes", BigInteger),
    Column("undone_by", BigInteger),
    Column("effects", Text, nullable=False),
    sqlite_autoincrement=True,
)

rulings = Table(
    "rulings",
    metadata,
    Column("number", Serial, primary_key=True),
    Column("decision", BigInteger, nullable=False, index=True),
    Column("undone_by", BigInteger),
    Column("document_id", Text, nullable=False),
    Column("profile", Text, nullable=False),
    Column("action", Text, nullable=False),
    Column("event_id", Text, nullable=False),  # empty for a ruling on the whole article
    Column("incident", Text, index=True),
    Column("note", Text),  # its part of the decision's summary
    Column("body", Text, nullable=False),
    Index(None, "document_id", "profile"),
)
