"""Documents, their extractions, and the steps and calls that those take."""

from sqlalchemy import BigInteger, Boolean, Column, Double, Index, Integer, Table, Text
from sqlalchemy import text as sql

from .base import Serial, metadata

snapshots = Table(
    "recipes",
    metadata,
    Column("id", Text, primary_key=True),
    Column("schema_name", Text, nullable=False),
    Column("body", Text, nullable=False),
)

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
)

texts = Table(
    "texts",
    metadata,
    Column("document_id", Text, primary_key=True),
    Column("revision", Integer, primary_key=True),
    Column("text", Text, nullable=False),
)

extractions = Table(
    "extractions",
    metadata,
    Column("number", Serial, primary_key=True),
    Column("id", Text, nullable=False, index=True, unique=True),
    Column("document_id", Text, nullable=False, index=True),
    Column("revision", Integer, nullable=False),
    Column("recipe_id", Text, key="snapshot_id", nullable=False),
    Column("schema_name", Text, nullable=False),
    Column("newest", Boolean, nullable=False),  # the document's last submitted
    Column("wanted", Boolean, nullable=False),  # the document's last submitted under this schema name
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
    Index(None, "status", "lane", "priority", "number"),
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
    Column("setbacks", Integer, nullable=False, server_default="0"),  # errors, whoever's fault
    Column("strikes", Integer, nullable=False, server_default="0"),  # errors while other work succeeded
    Column("created_at", Double, nullable=False),
    Column("finished_at", Double),
    Column("error", Text),
    Column("job", Text),
    Column("outcome", Text),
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
)

gates = Table(
    "gates",
    metadata,
    Column("model", Text, primary_key=True),
    Column("paused_until", Double, nullable=False, server_default="0"),
    Column("pauses", Integer, nullable=False, server_default="0"),  # in a row
    Column("reason", Text),
    Column("requests_until", Double, nullable=False, server_default="0"),  # the limit is used up to this time
    Column("tokens_until", Double, nullable=False, server_default="0"),
)
