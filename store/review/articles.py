"""What review reads of articles and incidents, beside their rulings."""

from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import Connection, func, select

from ...schemas.event import Event
from ...schemas.record import Status
from ...schemas.work import DocumentInfo
from ..dialect import chunks
from ..documents.records import events_of
from ..tables.core import extractions, texts
from ..tables.incidents import incident_entities, incidents, reports
from ..work.extractions import TEXT_OF_EXTRACTION, document_info
from .rulings import Article

_TOLD = reports.c.summary.is_not(None)


class Extracted(NamedTuple):
    document: DocumentInfo
    is_current: bool
    status: Status
    text: str
    events: list[Event] | None
    """None until it has finished once."""
    corrected: list[Event] | None


def extracted(connection: Connection, extraction_id: str) -> Extracted | None:
    query = select(extractions.c.status, texts.c.text, *extractions.c["events", "corrected"])
    row = connection.execute(query.join(texts, TEXT_OF_EXTRACTION).where(extractions.c.id == extraction_id)).first()
    found = document_info(connection, extraction_id)
    if row is None or found is None:
        return None
    events, corrected = (events_of(column) if column else None for column in (row.events, row.corrected))
    return Extracted(*found, row.status, row.text, events, corrected)


def first_read(connection: Connection, document_id: str) -> float | None:
    query = select(func.min(extractions.c.finished_at)).where(extractions.c.document_id == document_id)
    finished: float | None = connection.scalar(query)
    return finished


def published_extraction(connection: Connection, article: Article) -> str | None:
    """The one whose events are in incidents. While a revision is being read, it is not the record's."""
    query = select(reports.c.extraction_id).where(reports.c.document_id == article[0], reports.c.profile == article[1])
    found: str | None = connection.scalar(query.where(_TOLD).limit(1))
    return found


def reporting(connection: Connection, incident_id: str, limit: int | None = None) -> list[Article]:
    """An incident's sources other than copies, earliest first."""
    query = select(*reports.c["document_id", "profile"]).join(incidents, incidents.c.number == reports.c.incident)
    query = query.where(incidents.c.id == incident_id, _TOLD).order_by(reports.c.reported, reports.c.document_id)
    return [(document_id, profile) for document_id, profile in connection.execute(query.limit(limit))]


def naming(connection: Connection, entity_ids: Collection[str], limit: int) -> list[tuple[Article, str]]:
    """The latest sources of the incidents that involve these entities, each with its incident's id."""
    involved = select(incident_entities.c.incident).where(incident_entities.c.entity.in_(entity_ids))
    query = select(reports.c.document_id, reports.c.profile, incidents.c.id)
    query = query.join(incidents, incidents.c.number == reports.c.incident).where(
        reports.c.incident.in_(involved), _TOLD
    )
    rows = connection.execute(query.order_by(reports.c.reported.desc(), reports.c.document_id).limit(limit))
    return [((document_id, profile), incident_id) for document_id, profile, incident_id in rows]


def incidents_starting(connection: Connection, prefix: str) -> list[str]:
    """The ids of a few."""
    between = incidents.c.id.between(prefix.ljust(24, "0"), prefix.ljust(24, "f"))
    return list(connection.scalars(select(incidents.c.id).where(between).limit(5)))


def leading_to(connection: Connection, incident_id: str) -> list[str]:
    return list(connection.scalars(select(incidents.c.id).where(incidents.c.merged_into == incident_id)))


def lead_back(connection: Connection, incident_ids: list[str], successor_id: str) -> None:
    """Let those of these ids that are still retired lead to an incident again."""
    for chunk in chunks(incident_ids):
        retired = incidents.c.id.in_(chunk) & incidents.c.merged_into.is_not(None)
        connection.execute(incidents.update().where(retired).values(merged_into=successor_id))
