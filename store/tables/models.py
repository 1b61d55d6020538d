"""What workers share about remote models. `model` is a `ModelId.key`."""

from sqlalchemy import Column, Double, Integer, Table, Text

from .base import metadata

gates = Table(
    "gates",
    metadata,
    Column("model", Text, primary_key=True),
    Column("paused_until", Double, nullable=False, server_default="0"),
    Column("paused_for", Double, nullable=False, server_default="0"),  # how far ahead that was set
    Column("pauses", Integer, nullable=False, server_default="0"),  # in a row
    Column("reason", Text),
    Column("requests_until", Double, nullable=False, server_default="0"),  # the limit is used up to this time
    Column("tokens_until", Double, nullable=False, server_default="0"),
    Column("booked_for", Double, nullable=False, server_default="0"),  # how far ahead the later of the two was set
)

model_dialects = Table(
    "model_dialects",
    metadata,
    Column("model", Text, primary_key=True),
    Column("body", Text, nullable=False),
    Column("learnt_at", Double, nullable=False),
)

model_reports = Table(
    "model_reports",
    metadata,
    Column("model", Text, primary_key=True),
    Column("worker", Text, primary_key=True),
    Column("body", Text, nullable=False),
    Column("posted_at", Double, nullable=False),
)
