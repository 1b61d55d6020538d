"""Documents, their extractions, and the steps and calls that those take."""

from sqlalchemy import BigInteger, Boolean, Column, Double, Index, Integer, Table, Text, column, false, table
from sqlalchemy import text as sql

from .base import Serial, metadata

_IS_COPY = sql("duplicate_of IS NOT NULL")

documents = Table(
    "documents",
    metadata,
    Column("number", Serial, primary_key=True),
    Column("id", Text, nullable=False, index=True, unique=True),
    Column("source", Text, nullable=False),
    Column("source_id", Text),
    Column("title", Text),
    Column("url", Text),
    Column("published", Text),  # ISO 8601, with the publisher's offset
    Column("note", Text),
    Column("digest", Text, nullable=False),  # of the newest text; it outlives pruning
    Column("revision", Integer, nullable=False),
    Column("updated_at", Double, nullable=False),
    Column("metadata", Text),
    Column("deleted_at", Double),  # its row stays, emptied, so that no feed brings it back
    Column("is_indexed", Boolean, nullable=False, server_default=false()),  # as it now stands, for searching
    Index(
        "ix_documents_unindexed", "number", sqlite_where=sql("is_indexed = 0"), postgresql_where=sql("NOT is_indexed")
    ),
)

texts = Table(
    "texts",
    metadata,
    Column("document_id", Text, primary_key=True),
    Column("revision", Integer, primary_key=True),
    Column("text", Text, nullable=False),
)

# What the search index was last given of each document. The migration makes the index, which differs by database.
indexed_texts = Table(
    "indexed_texts",
    metadata,
    Column("number", Serial, primary_key=True, autoincrement=False),  # the document's, and its `rowid` in the index
    Column("revision", Integer, nullable=False),
    Column("title", Text),
)
article_search = table("article_search", column("rowid"), column("words"))

extractions = Table(
    "extractions",
    metadata,
    Column("number", Serial, primary_key=True),
    Column("id", Text, nullable=False, index=True, unique=True),
    Column("document_id", Text, nullable=False, index=True),
    Column("revision", Integer, nullable=False),
    Column("snapshot_id", Text, nullable=False),
    Column("profile", Text, nullable=False),
    Column("label", Text, nullable=False),  # how Flower names the document
    Column("lane", Text, nullable=False),  # who runs it: every service, or one command
    Column("priority", Integer, nullable=False),
    Column("status", Text, nullable=False),
    Column("duplicate_of", Text),
    Column("pending", Integer, nullable=False, server_default="0"),  # unfinished steps: the join
    Column("calls", Integer, nullable=False, server_default="0"),
    Column("prompt_tokens", BigInteger, nullable=False, server_default="0"),
    Column("completion_tokens", BigInteger, nullable=False, server_default="0"),
    Column("cost", Double, nullable=False, server_default="0"),
    Column("submitted_at", Double, nullable=False),
    Column("started_at", Double),
    Column("finished_at", Double),
    Column("error", Text),
    Column("tally", Text),
    Column("events", Text),
    Column(
        "server", Text, nullable=False, server_default=sql("''")
    ),  # the only one that may see its text, if one was named
    Column("purpose", Text, nullable=False, server_default="record"),
    Column("restorations", Integer, nullable=False, server_default="0"),
    Column("corrected", Text),  # `events` as decisions leave them, where any has reached it
    Index("ix_extractions_queue", "status", "lane", "snapshot_id", "server", "priority", "number"),
    Index(None, "duplicate_of", sqlite_where=_IS_COPY, postgresql_where=_IS_COPY),
)

# Each document's current extraction under each profile.
records = Table(
    "records",
    metadata,
    Column("number", Serial, primary_key=True),  # the cursor of listings: it outlasts revisions, and commits in order
    Column("document_id", Text, nullable=False),
    Column("profile", Text, nullable=False),
    Column("extraction_id", Text, nullable=False, index=True, unique=True),
    Column("submitted_at", Double, nullable=False),
    Index(None, "document_id", "profile", unique=True),
    sqlite_autoincrement=True,
)

# Each record's last result. It outlasts pruning.
readings = Table(
    "readings",
    metadata,
    Column("document_id", Text, primary_key=True),
    Column("profile", Text, primary_key=True),
    Column("revision", Integer, nullable=False),
    Column("extraction_id", Text, nullable=False),
    Column("status", Text, nullable=False),  # done, partial or duplicate
    sqlite_with_rowid=False,
)

steps = Table(
    "steps",
    metadata,
    Column("id", Text, primary_key=True),
    Column("extraction_id", Text, nullable=False, index=True),
    Column("stage", Text, nullable=False),
    Column("state", Text, nullable=False),  # ready, running, waiting, held, done or failed
    Column("epoch", Integer, nullable=False, server_default="0"),  # raised by each claim
    Column("owner", Text),
    Column("due_at", Double),  # when the sweeper looks again; for a running step, the lease's end
    Column("resends", Integer, nullable=False, server_default="0"),
    Column("crashes", Integer, nullable=False, server_default="0"),  # leases that ran out
    Column("retries", Integer, nullable=False, server_default="0"),  # errors, whoever's fault
    Column("faults", Integer, nullable=False, server_default="0"),  # errors while other work succeeded
    Column("created_at", Double, nullable=False),
    Column("finished_at", Double),
    Column("error", Text),
    Column("job", Text),
    Column("outcome", Text),
    Column("obstacle", Text),  # the kind of `error`, while the step waits for it to pass
    Index(None, "due_at", sqlite_where=sql("due_at IS NOT NULL"), postgresql_where=sql("due_at IS NOT NULL")),
)

calls = Table(
    "calls",
    metadata,
    Column("number", Serial, primary_key=True),
    Column("extraction_id", Text, nullable=False, index=True),
    Column("agent", Text, nullable=False),
    Column("model", Text, nullable=False),
    Column("error", Text),
    Column("prompt_tokens", Integer, nullable=False),
    Column("completion_tokens", Integer, nullable=False),
    Column("cost", Double, nullable=False),
)

spend = Table(
    "spend",
    metadata,
    Column("day", Integer, primary_key=True),  # since 1970, UTC
    Column("agent", Text, primary_key=True),
    Column("model", Text, primary_key=True),
    Column("error", Text, primary_key=True),  # empty for an answered call
    Column("calls", BigInteger, nullable=False),
    Column("prompt_tokens", BigInteger, nullable=False),
    Column("completion_tokens", BigInteger, nullable=False),
    Column("cost", Double, nullable=False),
    Column("shard", Integer, primary_key=True, server_default="0"),
)

replies = Table(
    "replies",
    metadata,
    Column("step_id", Text, primary_key=True),
    Column("request", Text, primary_key=True),
    Column("reply", Text, nullable=False),
)

examples = Table(
    "examples",
    metadata,
    Column("key", Text, primary_key=True),
    Column("owner", Text),  # the worker that is writing them
    Column("body", Text),
)

workers = Table(
    "workers",
    metadata,
    Column("id", Text, primary_key=True),
    Column("lane", Text, nullable=False),
    Column("host", Text, nullable=False),
    Column("pid", Integer, nullable=False),
    Column("started_at", Double, nullable=False),  # on the host's clock: it tells a reused pid apart
    Column("capacity", Integer, nullable=False),  # its share of the admission window
    Column("expires_at", Double, nullable=False),
    Column("queues", Text),  # the tasks that it takes, separated by commas; null for all
    Column("silence", Text),  # says which model has left its calls unanswered for long
)
