"""Run by Alembic, on the connection and inside the transaction that `versions.migrate` gives it."""

from alembic import context

from eventwire.store.versions import VERSION_TABLE

context.configure(connection=context.config.attributes["connection"], version_table=VERSION_TABLE)
context.run_migrations()
