"""Events marked right or wrong. They carry their own copy of the text, so pruning and revisions lose none."""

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
