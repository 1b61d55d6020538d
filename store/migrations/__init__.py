"""Alembic migrations. A file under `versions/` is named for its revision, and never changes once released."""
