"""Watchlists, their names and their alerts. None holds a word of an article."""

from sqlalchemy import Boolean, Column, Double, Index, Integer, Table, Text
from sqlalchemy import text as sql

from .base import Serial, metadata

watchlists = Table(
    "watchlists",
    metadata,
    Column("name", Text, primary_key=True),
    Column("body", Text, nullable=False),
    Column("size", Integer, nullable=False),  # its names, without their aliases
    Column("error", Text),  # why its variable could not be read
    Column("paused_until", Double, nullable=False, server_default="0"),
)

watched_names = Table(
    "watched_names",
    metadata,
    Column("watchlist", Text, primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("name", Text, nullable=False),
    Column("aliases", Text, nullable=False),  # a JSON list
    sqlite_with_rowid=False,
)

# The entity id that each name and alias would have in an article.
watched_entities = Table(
    "watched_entities",
    metadata,
    Column("watchlist", Text, primary_key=True),
    Column("entity", Text, primary_key=True, index=True),
    Column("position", Integer, primary_key=True),
    sqlite_with_rowid=False,
)

_DUE = sql("due_at IS NOT NULL")

# One row for each incident that a watchlist knows of, so that it alerts no second time.
alerts = Table(
    "alerts",
    metadata,
    Column("number", Serial, primary_key=True),
    Column("watchlist", Text, nullable=False),
    Column("incident_id", Text, nullable=False),
    Column("is_news", Boolean, nullable=False),  # false for what the store already held
    Column("raised_at", Double, nullable=False),
    Column("due_at", Double),  # when it goes to the outbox; null once it has, or if it never will
    Index("ix_alerts_incident_id", "incident_id", "watchlist", unique=True),
    Index("ix_alerts_news", "watchlist", "is_news", "number"),
    Index(None, "due_at", sqlite_where=_DUE, postgresql_where=_DUE),
)

# An incident that a watchlist knew, by each of its entities, for an article that was its source. It outlasts pruning.
past_alerts = Table(
    "past_alerts",
    metadata,
    Column("document_id", Text, primary_key=True),
    Column("watchlist", Text, primary_key=True),
    Column("incident_id", Text, primary_key=True),
    Column("entity", Text, primary_key=True),
    Column("profile", Text, nullable=False),
    Column("event_type", Text, nullable=False),
    Column("modality", Text, nullable=False),
    sqlite_with_rowid=False,
)
