"""Grouping stored events afresh in a scratch store, by the same code as the `resolve` step and with no model call."""

from collections.abc import Sequence
from typing import Self

from ..schemas.event import Event
from ..schemas.incident import Incident
from ..schemas.ontology import Schema
from ..schemas.work import DocumentInfo
from ..store.incidents import incidents, listing
from ..store.scratch import Scratch
from .resolution import Article, resolve


class Regrouping:
    def __init__(self) -> None:
        self.store = Scratch()

    def add(
        self, document: DocumentInfo, schema: Schema, text: str, events: Sequence[Event], reported: float | None = None
    ) -> list[Event]:
        """Returns the events with their incidents' ids, which `successors` may later lead elsewhere."""
        article = Article(document, schema, text, events, reported)
        self.add_all([article])
        return article.resolved

    def add_all(self, articles: Sequence[Article]) -> None:
        self.store.run(lambda connection: resolve(connection, articles))

    def incidents(self, ids: Sequence[str]) -> list[Incident]:
        with self.store.reading() as connection:
            return [incident for key in ids if (incident := listing.get_incident(connection, key))]

    def successors(self) -> dict[str, str]:
        """Where the ids of joined incidents lead."""
        with self.store.reading() as connection:
            return incidents.all_successors(connection)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.store.close()
