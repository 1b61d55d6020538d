"""Profiles, the snapshots that they resolve to, and the feeds that subscribe to them."""

from sqlalchemy import Boolean, Column, Double, LargeBinary, Table, Text

from .base import metadata

profiles = Table(
    "profiles",
    metadata,
    Column("name", Text, primary_key=True),
    Column("schema_name", Text, nullable=False, index=True),
    Column("implicit", Boolean, nullable=False),
    Column("removed", Boolean, nullable=False),  # its results stay, so no other schema may take its name
    Column("choices", Text, nullable=False),
)

snapshots = Table(
    "snapshots",
    metadata,
    Column("id", Text, primary_key=True),
    Column("schema_name", Text, nullable=False),
    Column("body", Text, nullable=False),
    Column("saved_at", Double, nullable=False, server_default="0"),
)

students = Table(
    "students",
    metadata,
    Column("id", Text, primary_key=True),
    Column("card", Text, nullable=False),
    Column("weights", LargeBinary, nullable=False),
)

subscriptions = Table(
    "subscriptions",
    metadata,
    Column("feed_id", Text, primary_key=True),
    Column("profile", Text, primary_key=True),
    Column("choices", Text),  # the feed's own: above the profile's or, if they name a schema, in their place
)
