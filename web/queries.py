"""Query parameters that the pages and the API share."""

from contextlib import suppress
from datetime import MAXYEAR, MINYEAR, UTC, date, datetime
from typing import Annotated, Any

from fastapi import HTTPException
from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, model_validator

from ..schemas.entity import Entity
from ..schemas.event import Modality
from ..schemas.incident import Incident
from ..schemas.queries import DatedBy, IncidentFilter
from ..service.database import Store
from ..service.entities import get_entity
from ..service.incidents import get_incident, get_story, last_change
from ..service.records import ids_starting_with
from ..text.dates import read_date

ID_LENGTH = 24
ARTICLE_SEARCH = 'Words that the headline or text must hold. Also "a phrase", this OR that, -without and prefix*.'
_SAME_NAMES = {"min_confidence", "since", "until", "by", "source", "entity", "named", "watchlist", "all"}


def _cursor(value: str) -> str:
    if not (value.isascii() and value.isdigit() and len(value) <= 18):
        raise ValueError("This is not a cursor that the server gave")
    return value


def _moment(value: object) -> datetime:
    with suppress(ValueError, OverflowError):
        found = read_date(value) or datetime.fromisoformat(str(value))  # 1970-01-01 is a fair bound, but no article's
        return found if found.tzinfo else found.replace(tzinfo=UTC)
    raise ValueError("Write a date such as 2026-03-16 or 2026-03-16T09:00:00Z")


def _day(value: object) -> date:
    moment = _moment(value)
    return (moment.astimezone(UTC) if MINYEAR < moment.year < MAXYEAR else moment).date()


Moment = Annotated[datetime, BeforeValidator(_moment)]
Day = Annotated[date, BeforeValidator(_day)]
Cursor = Annotated[str, AfterValidator(_cursor)]
NextCursor = Annotated[str | None, Field(description="Null on the last page.")]
Profiles = Annotated[list[str], Field(max_length=100, description="Only these profiles. Repeatable.")]
Offset = Annotated[int, Field(ge=0, le=1_000_000_000)]


class Parameters(BaseModel):
    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, values: Any) -> Any:
        """A form sends its empty fields too."""
        return {name: value for name, value in values.items() if value not in ("", [""])}


class Paged(Parameters):
    cursor: Cursor | None = Field(None, description="The `next_cursor` of the page before.")

    @property
    def position(self) -> int | None:
        return int(self.cursor) if self.cursor else None


class Kinds(Parameters):
    type: list[str] = Field([], max_length=100, description="Only these event types. Repeatable.")
    profile: Profiles = Field([])
    modality: list[Modality] = Field([], max_length=4, description="Only these modalities. Repeatable.")
    min_confidence: float = Field(0, ge=0, le=1, description="Only incidents with at least this confidence.")

    def admits(self, incident: Incident) -> bool:
        typed = not self.type or incident.event_type in self.type
        modal = not self.modality or incident.modality in self.modality
        profiled = not self.profile or incident.profile in self.profile
        return typed and modal and profiled and incident.confidence >= self.min_confidence


class Filters(Kinds):
    all: bool = Field(
        False,
        description="Every incident. Without it, a `modality` or a `watchlist`, only the news: actual incidents that "
        "have a subject and are not background.",
    )
    q: str = Field(
        "",
        max_length=500,
        description="Words that the title, the sentence or the values must hold, or any name of an entity.",
    )
    since: Day | None = Field(None, description="On or after this day, in UTC.")
    until: Day | None = Field(None, description="On or before this day, in UTC.")
    by: DatedBy = Field(
        "reported",
        description="Whether `since` and `until` go by the first report, or by the first day of `occurred`. "
        "The latter leaves out incidents that have none.",
    )
    source: str | None = Field(None, description="A record's whole `source`, such as a feed's address.")
    watchlist: str | None = Field(None, max_length=100, description="Only those that this watchlist matches.")
    entity: str | None = Field(None, max_length=500, description="Only about this entity: its id or any of its names.")
    named: bool = Field(False, description="Only those that name someone or something.")

    @property
    def filter(self) -> IncidentFilter:
        return IncidentFilter(
            words=self.q,
            types=self.type,
            modalities=self.modality,
            profiles=self.profile,
            **self.model_dump(include=_SAME_NAMES),
        )


class Search(Paged, Filters):
    pass


def cursor_at(position: int | None) -> str | None:
    return None if position is None else str(position)


def whole_id(store: Store, given: str) -> str:
    """A document's id, from its start."""
    if len(given) >= ID_LENGTH:
        return given
    found = ids_starting_with(store, given)
    if len(found) != 1:
        cause = "Several documents have" if found else "No document has"
        raise HTTPException(404, f"{cause} an id that starts so. Give 6 to {ID_LENGTH} characters of it.")
    return found[0]


def issued(store: Store, cursor: str | None) -> int | None:
    """An incident cursor as a number. One from the future would hide changes without a word."""
    if cursor is not None and int(cursor) > last_change(store):
        raise HTTPException(400, "This cursor is not from this store. Start again without one.")
    return None if cursor is None else int(cursor)


def known_incident(store: Store, incident_id: str) -> Incident:
    if incident := get_incident(store, incident_id):
        return incident
    if len(incident_id) < ID_LENGTH:
        raise HTTPException(404, f"An incident's id has {ID_LENGTH} characters, and this has {len(incident_id)}.")
    raise HTTPException(404, "No incident has this id. It may have been pruned.")


def known_story(store: Store, story_id: str) -> list[Incident]:
    if story := get_story(store, story_id):
        return story
    raise HTTPException(404, "No story has this id. It may have been pruned.")


def known_entity(store: Store, entity_id: str) -> Entity:
    if entity := get_entity(store, entity_id):
        return entity
    raise HTTPException(404, "No entity has this id. The articles that named it may have been pruned.")
