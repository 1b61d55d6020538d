"""The articles that may cover an incident without reporting it."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection, func, or_, select

from ...schemas.incident import Incident
from ...text.wording import LONGEST
from ..documents.search import may_hold
from ..tables.core import documents, extractions, records, texts
from ..tables.incidents import incidents, reports
from ..work.extractions import TEXT_OF_EXTRACTION
from .reports import moment

REACH = 2000
"""How many articles are searched on each side of an incident's first and last source, in the order of storing."""
MAX_READ = 100


@dataclass(frozen=True, slots=True)
class NearbyArticle:
    document_id: str
    source: str
    title: str | None
    url: str | None
    published: datetime | None
    stored: datetime
    opening: str


def nearby_articles(connection: Connection, incident: Incident, word: str) -> list[NearbyArticle]:
    """Those whose headline or opening holds a word, and that report no incident of this type."""
    own = records.c.profile == incident.profile
    told = reports.join(incidents, incidents.c.number == reports.c.incident)
    is_report = (reports.c.document_id == records.c.document_id) & (reports.c.profile == records.c.profile)
    sources = select(func.min(records.c.number), func.max(records.c.number)).select_from(told).join(records, is_report)
    ends = connection.execute(sources.where(incidents.c.id == incident.id)).one()
    if ends[0] is None:
        return []
    of_the_type = select(reports.c.incident).select_from(told)
    of_the_type = of_the_type.where(is_report, incidents.c.event_type == incident.event_type)
    opening = func.substr(texts.c.text, 1, LONGEST)
    query = (
        select(*documents.c["id", "source", "title", "url", "published"], records.c.submitted_at, opening.label("text"))
        .select_from(records)
        .join(extractions, extractions.c.id == records.c.extraction_id)
        .join(texts, TEXT_OF_EXTRACTION)
        .join(documents, documents.c.id == records.c.document_id)
        .where(or_(*(records.c.number.between(end - REACH, end + REACH) for end in set(ends))), own)
        # The concatenation keeps the planner from starting at every finished extraction.
        .where((extractions.c.status + "").in_(["done", "partial"]), ~of_the_type.exists())
        .where(may_hold(connection, [word]))
        .where(opening.contains(word, autoescape=True) | documents.c.title.contains(word, autoescape=True))
        .order_by(func.abs(records.c.number - ends[0]))
    )
    found = []
    for row in connection.execute(query.limit(MAX_READ)):
        published = datetime.fromisoformat(row.published) if row.published else None
        found.append(
            NearbyArticle(row.id, row.source, row.title, row.url, published, moment(row.submitted_at), row.text)
        )
    return found
