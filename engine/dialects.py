"""Keeping what was learnt of a model's dialect, for the other workers and for later runs."""

from contextlib import suppress

from ..schemas.errors import StoreUnavailable
from ..schemas.model import ModelId
from ..store.database import Store
from ..store.models import dialects


class StoredDialects:
    """The `DialectStore`. Without the store, a dialect is only learnt again: no call fails for it."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def load(self, model: ModelId) -> str | None:
        with suppress(StoreUnavailable), self._store.reading() as connection:
            return dialects.load(connection, model.key) or "{}"
        return None

    def save(self, model: ModelId, dialect: str) -> None:
        with suppress(StoreUnavailable), self._store.statement() as connection:
            dialects.save(connection, model.key, dialect)
