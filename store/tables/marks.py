"""Marks up to release 0.2, each with a copy of its text. Nothing adds to them: some have outlived their articles."""

from sqlalchemy import Column, Table, Text

from .base import metadata

marked_records = Table(
    "marked_records",
    metadata,
    Column("key", Text, primary_key=True),  # of the document, its text and the schema's name
    Column("schema_name", Text, nullable=False),
    Column("record", Text, nullable=False),
)

marks = Table(
    "marks",
    metadata,
    Column("key", Text, primary_key=True),
    Column("event_id", Text, primary_key=True),
    Column("mark", Text, nullable=False),
    Column("event", Text, nullable=False),  # a later run may not find it again
)
