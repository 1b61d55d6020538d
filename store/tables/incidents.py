"""Incidents, their sources, and the outbox. The migration also makes `incident_search`, which differs by database."""

from sqlalchemy import BigInteger, Boolean, Column, Double, Index, Integer, Table, Text, column, false, table
from sqlalchemy import text as sql

from .base import Serial, metadata

_RETIRED, _TOLD = sql("merged_into IS NOT NULL"), sql("summary IS NOT NULL")
_UNJUDGED, _LINKED = sql("least_confidence IS NOT NULL"), sql("story_id IS NOT NULL")

incident_clock = Table(
    "incident_clock",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("change", BigInteger, nullable=False),  # the last change number given out; its one row is the merging lock
)

# Narrow, so that filtering and counting read little.
incidents = Table(
    "incidents",
    metadata,
    Column("number", Serial, primary_key=True, autoincrement=False),  # the change that made it
    Column("id", Text, nullable=False, index=True, unique=True),
    Column("change", BigInteger, nullable=False, index=True, unique=True),  # its last; these commit in order
    Column("event_type", Text, nullable=False),
    Column("modality", Text, nullable=False),
    Column("confidence", Double, nullable=False),
    Column("sources", Integer, nullable=False),  # zero once withdrawn
    Column("reported", Double, nullable=False),  # first
    Column("day", Integer, nullable=False),  # of `reported`, since 1970, UTC
    Column("profile", Text, nullable=False, server_default=sql("''")),
    Column("merged_into", Text),  # the id that this one leads to, itself never a retired one
    Column("is_news", Boolean, nullable=False, server_default=false()),
    Column("story_id", Text),  # null while it stands alone
    Column("occurred_day", Integer),  # the first on which it may have happened, since 1970
    Index(None, "story_id", sqlite_where=_LINKED, postgresql_where=_LINKED),
    Index(None, "merged_into", sqlite_where=_RETIRED, postgresql_where=_RETIRED),
    Index(
        "ix_incidents_listing",
        *("day", "reported", "number", "modality", "event_type", "confidence", "sources", "profile", "story_id"),
    ),
    Index(
        "ix_incidents_news",
        *("day", "reported", "number", "event_type", "confidence", "sources", "profile", "is_news", "story_id"),
        sqlite_where=sql("is_news = 1"),
        postgresql_where=sql("is_news"),
    ),
)

incident_bodies = Table(
    "incident_bodies",
    metadata,
    Column("number", Serial, primary_key=True, autoincrement=False),
    Column("summary", Text, nullable=False),  # the sum of its sources'; empty if it is its one report's
    Column("changed_at", Double, nullable=False, server_default="0"),
)

# The ids of the stories that an incident was in before, so that they keep leading somewhere.
past_stories = Table(
    "past_stories",
    metadata,
    Column("story_id", Text, primary_key=True),
    Column("incident", BigInteger, primary_key=True, index=True),
    sqlite_with_rowid=False,
)

incident_search = table("incident_search", column("rowid"), column("words"))

incident_keys = Table(
    "incident_keys",
    metadata,
    Column("key", Text, primary_key=True),
    Column("day", Integer, primary_key=True),
    Column("incident", BigInteger, primary_key=True, index=True),
    sqlite_with_rowid=False,
)

incident_entities = Table(
    "incident_entities",
    metadata,
    Column("entity", Text, primary_key=True),
    Column("incident", BigInteger, primary_key=True, index=True),
    Column("roles", Text, nullable=False, server_default=sql("''")),  # as ` victim attacker `
    sqlite_with_rowid=False,
)

entity_names = Table(
    "entity_names",
    metadata,
    Column("entity_id", Text, primary_key=True),
    Column("alias_id", Text, primary_key=True, index=True),
    Column("text", Text, primary_key=True),
    Column("kind", Text, primary_key=True),
    Column("relation", Text, primary_key=True),
    Column("reports", Integer, nullable=False),  # that spell it so; the row goes with the last of them
    sqlite_with_rowid=False,
)

reports = Table(
    "reports",
    metadata,
    Column("document_id", Text, primary_key=True),
    Column("profile", Text, primary_key=True),
    Column("incident", BigInteger, primary_key=True),
    Column("extraction_id", Text, nullable=False),  # its events carry the incident's id
    Column("source", Text, nullable=False),
    Column("reported", Double, nullable=False),
    Column("duplicate_of", Text),
    Column("summary", Text),  # packed; null for a duplicate
    Column("least_confidence", Double),  # of its events that nobody has judged
    Column("story_mark", Integer),  # the same for the document's reports that tell one story
    Index(
        "ix_reports_queue",
        "least_confidence",
        "incident",
        "profile",
        sqlite_where=_UNJUDGED,
        postgresql_where=_UNJUDGED,
    ),
    Index(None, "source", "incident"),
    Index("ix_reports_times", "incident", "reported"),
    Index("ix_reports_accounts", "incident", "reported", "document_id", sqlite_where=_TOLD, postgresql_where=_TOLD),
)

# A copy often finishes before its original.
copies = Table(
    "copies",
    metadata,
    Column("document_id", Text, primary_key=True),
    Column("profile", Text, primary_key=True),
    Column("duplicate_of", Text, nullable=False, index=True),
    Column("extraction_id", Text, nullable=False),
    Column("source", Text, nullable=False),
    Column("reported", Double, nullable=False),
)

# Whoever the outbox sends to: a webhook, or one of a watchlist's URLs.
webhooks = Table(
    "webhooks",
    metadata,
    Column("id", Text, primary_key=True),
    Column("body", Text, nullable=False),
    Column("failures", Integer, nullable=False, server_default="0"),  # in a row
    Column("error", Text),
    Column("paused_until", Double, nullable=False, server_default="0"),
    Column("owner", Text),
    Column("leased_until", Double, nullable=False, server_default="0"),
    Column("watchlist", Text),
    Column("disabled_at", Double),  # it answered 410
)

_PENDING = sql("delivered_at IS NULL")

deliveries = Table(
    "deliveries",
    metadata,
    Column("number", Serial, primary_key=True),
    Column("id", Text, nullable=False, index=True, unique=True),
    Column("webhook_id", Text, nullable=False),
    Column("attempts", Integer, nullable=False, server_default="0"),
    Column("due_at", Double, nullable=False),
    Column("delivered_at", Double),
    Column("body", Text),  # dropped on delivery; the row stays so that a repeated event is not sent again
    Index(None, "webhook_id", "due_at", "number", sqlite_where=_PENDING, postgresql_where=_PENDING),
)
