"""Query parameters that the pages and the API share."""

from datetime import date
from typing import Annotated, Any

from fastapi import HTTPException
from pydantic import AfterValidator, BaseModel, Field, model_validator

from ..schemas.event import Modality
from ..schemas.incident import Incident
from ..store.database import Connection
from ..store.listing import Filter, get_incident, last_change


def _cursor(value: str) -> str:
    if not (value.isascii() and value.isdigit() and len(value) <= 18):
        raise ValueError("This is not a cursor that the server gave")
    return value


Cursor = Annotated[str, AfterValidator(_cursor)]
Offset = Annotated[int, Field(ge=0, le=1_000_000_000)]


class Parameters(BaseModel):
    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, values: Any) -> Any:
        """A form sends its empty fields too."""
        return {name: value for name, value in values.items() if value not in ("", [""])}


class Kinds(Parameters):
    type: list[str] = Field([], max_length=100, description="Only these event types. Repeatable.")
    modality: list[Modality] = Field([], max_length=4, description="Only these modalities. Repeatable.")
    min_confidence: float = Field(0, ge=0, le=1, description="Only incidents with at least this confidence.")

    def admits(self, incident: Incident) -> bool:
        typed = not self.type or incident.event_type in self.type
        modal = not self.modality or incident.modality in self.modality
        return typed and modal and incident.confidence >= self.min_confidence


class Search(Kinds):
    q: str = Field("", max_length=500, description="Words that the title, the sentence or the values must hold.")
    since: date | None = Field(None, description="First reported on or after this day, in UTC.")
    until: date | None = Field(None, description="First reported on or before this day, in UTC.")
    source: str | None = Field(None, description="A record's whole `source`, such as a feed's address.")
    cursor: Cursor | None = Field(None, description="The `next_cursor` of the page before.")

    @property
    def filter(self) -> Filter:
        return Filter(self.q, self.type, self.modality, self.min_confidence, self.since, self.until, self.source)


def issued(connection: Connection, cursor: str | None) -> int | None:
    """An incident cursor as a number. One from the future would hide changes without a word."""
    if cursor is not None and int(cursor) > last_change(connection):
        raise HTTPException(400, "This cursor is not from this store. Start again without one.")
    return None if cursor is None else int(cursor)


def known_incident(connection: Connection, incident_id: str) -> Incident:
    if incident := get_incident(connection, incident_id):
        return incident
    raise HTTPException(404, "No incident has this id. It may have been pruned.")
