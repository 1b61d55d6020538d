"""Feeds, the entries they have shown, and the index of copies."""

from sqlalchemy import BigInteger, Boolean, Column, Double, Index, Integer, Table, Text, false
from sqlalchemy import text as sql

from .base import Serial, metadata

feeds = Table(
    "feeds",
    metadata,
    Column("id", Text, primary_key=True),
    Column("source", Text, nullable=False),
    Column("url", Text, nullable=False),
    Column("title", Text),
    Column("edition", Text, nullable=False),
    Column("interval", Double, nullable=False),
    Column("full_text", Boolean, nullable=False),
    Column("secrets", Text, nullable=False),  # names of environment variables
    Column("etag", Text),
    Column("last_modified", Text),
    Column("ttl", Double),
    Column("epoch", Integer, nullable=False, server_default="0"),  # raised by each claim
    Column("next_at", Double, index=True),
    Column("sent_until", Double, nullable=False, server_default="0"),  # a poll task is on its way
    Column("lease_until", Double, nullable=False, server_default="0"),
    Column("slow", Boolean, nullable=False),  # its last poll was
    Column("failures", Integer, nullable=False, server_default="0"),
    Column("last_success", Double),
    Column("last_error", Text),
    Column("last_error_at", Double),
    Column("interval_given", Boolean, nullable=False, server_default=false()),
    Column("delay", Double, nullable=False, server_default="0"),  # how far ahead `next_at` was set
    Column("forgotten", BigInteger, nullable=False, server_default="0"),  # entries no longer in `feed_entries`
)

feed_entries = Table(
    "feed_entries",
    metadata,
    Column("feed_id", Text, primary_key=True),
    Column("key", Text, primary_key=True),
    Column("guid", Text),  # this and the next three are digests
    Column("link", Text),
    Column("title", Text),
    Column("content", Text, nullable=False),
    Column("stored_at", Double, nullable=False),  # or when the feed was last seen to list it
    Column("body", Text, nullable=False),
    Index(None, "feed_id", "guid"),
    Index(None, "feed_id", "link"),
    Index(None, "feed_id", "title"),
    Index(None, "feed_id", "content"),
)

versions = Table(
    "stories",
    metadata,
    Column("number", Serial, primary_key=True),
    Column("profile", Text, nullable=False),
    Column("document_id", Text, nullable=False, index=True),
    Column("revision", Integer, nullable=False),
    Column("feed_id", Text, nullable=False),
    Column("carrier", Text, nullable=False, index=True, key="original"),  # the document that holds the events
    Column("newest", Boolean, nullable=False),
    Column("unsettled", Boolean, nullable=False),  # it does not yet point at its original, or is one with no result
    Column("exact", BigInteger, nullable=False),
    Column("link", BigInteger),
    Column("title", Text),
    Column("published", Double),
    Column("stored_at", Double, nullable=False, index=True),
    Index(None, "unsettled", sqlite_where=sql("unsettled = 1"), postgresql_where=sql("unsettled")),
)

version_keys = Table(
    "story_keys",
    metadata,
    Column("key", BigInteger, primary_key=True),
    Column("story", BigInteger, primary_key=True, index=True, key="version"),
    sqlite_with_rowid=False,
)

# Under each of its index keys, what recognises a deleted text's copies.
deleted_texts = Table(
    "deleted_texts",
    metadata,
    Column("key", BigInteger, primary_key=True),
    Column("document_id", Text, primary_key=True),
    Column("revision", Integer, primary_key=True),
    Column("fingerprint", Text, nullable=False),
)
