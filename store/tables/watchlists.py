"""Watchlists, their names and their alerts. None holds a word of an article."""

from sqlalchemy import BigInteger, Boolean, Column, Double, Index, Integer, Table, Text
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
    Column("stamp", Text),  # new with each save of its names; null while an earlier release's keys stand
    Column("held_until", BigInteger, nullable=False, server_default="0"),  # the last incident from before that upgrade
)

watched_names = Table(
    "watched_names",
    metadata,
    Column("watchlist", Text, primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("name", Text, nullable=False),
    Column("aliases", Text, nullable=False),  # a JSON list
    Column("notes", Text),  # its `columns` and `answers`, as JSON
    Index(None, "watchlist", "name"),
    sqlite_with_rowid=False,
)

# The entity id that each form of a name would have in an article.
watched_entities = Table(
    "watched_entities",
    metadata,
    Column("watchlist", Text, primary_key=True),
    Column("entity", Text, primary_key=True, index=True),
    Column("position", Integer, primary_key=True),
    Column("form", Text, nullable=False, server_default="given"),
    Column("words", Text),  # null for a form that an article gave
    Index(None, "watchlist", "position"),
    sqlite_with_rowid=False,
)

_DUE, _RAISED = sql("due_at IS NOT NULL"), sql("raised_at IS NOT NULL")

# One row for each entity of an incident that a watchlist knows of, so that it alerts no second time.
alerts = Table(
    "alerts",
    metadata,
    Column("number", Serial, primary_key=True),
    Column("watchlist", Text, nullable=False),
    Column("incident_id", Text, nullable=False),
    Column("is_news", Boolean, nullable=False),  # false for what the store already held
    Column("raised_at", Double, nullable=False),
    Column("due_at", Double),  # when it goes to the outbox; null once it has, or if it never will
    Column("entity", Text, nullable=False, server_default=sql("''")),  # empty before 0023: all of its story's
    Index("ix_alerts_incident_id", "incident_id", "watchlist", "entity", unique=True),
    Index("ix_alerts_news", "watchlist", "is_news", "number"),
    Index(None, "due_at", sqlite_where=_DUE, postgresql_where=_DUE),
)

# One row for each article that names a watched name. One that alerted or was held outlasts pruning.
sightings = Table(
    "sightings",
    metadata,
    Column("number", Serial, primary_key=True),
    Column("document_id", Text, nullable=False),
    Column("watchlist", Text, nullable=False),
    Column("name", Text, nullable=False),  # as the list has it
    Column("profile", Text, nullable=False),
    Column("reported", Double, nullable=False),
    Column("is_held", Boolean, nullable=False),  # the store had it before the name was watched, so it never alerts
    Column("types", Text),  # of a possible match, as a JSON list
    Column("raised_at", Double),  # null unless it is a possible match
    Column("due_at", Double),
    Index(None, "document_id", "watchlist", "name", unique=True),
    Index("ix_sightings_listing", "watchlist", "reported"),
    Index("ix_sightings_raised", "watchlist", "name", sqlite_where=_RAISED, postgresql_where=_RAISED),
    Index(None, "due_at", sqlite_where=_DUE, postgresql_where=_DUE),
    sqlite_autoincrement=True,  # a message that waits holds the number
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
