"""Which articles hold the events that the review queue offers."""

import json
from collections.abc import Collection

from sqlalchemy import Connection, func, select

from ..alerts.watchlists import IS_SURE
from ..documents.records import CURRENT
from ..packing import unpack
from ..tables.core import extractions, records
from ..tables.incidents import incident_entities, incidents, reports
from ..tables.watchlists import watched_entities

_LEAST_CERTAIN = (
    select(reports.c.least_confidence, reports.c.incident, reports.c.extraction_id, incidents.c.id)
    .join_from(reports, incidents, incidents.c.number == reports.c.incident)
    .where(reports.c.least_confidence.is_not(None))
    .order_by(reports.c.least_confidence, reports.c.incident)
)


def least_certain(
    connection: Connection, profile: str | None, watched_aliases: Collection[str] | None, limit: int
) -> list[tuple[str, str]]:
    """The extraction and the incident of each report with an unjudged event, the least certain first.

    With `watched_aliases`, only in incidents that involve one of them or a name on a watchlist.
    """
    query = _LEAST_CERTAIN.limit(limit)
    query = query.where(reports.c.profile == profile) if profile else query
    if watched_aliases is not None:
        linked = select(incident_entities.c.incident)
        by_name = linked.where(incident_entities.c.entity.in_(select(watched_entities.c.entity).where(IS_SURE)))
        involved = by_name.union_all(linked.where(incident_entities.c.entity.in_(watched_aliases)))
        # The sum keeps the planner on the queue's index, so that it reads only the reports that it returns.
        query = query.where((reports.c.incident + 0).in_(involved))
    return [(row.extraction_id, row.id) for row in sorted(connection.execute(query))]


def last_record(connection: Connection) -> int:
    return connection.scalar(select(func.max(records.c.number))) or 0


def drawn(
    connection: Connection, profile: str | None, pivot: str, last: int, count: int
) -> list[tuple[str, list[str]]]:
    """Extractions, with their events' ids, of the documents whose ids follow `pivot`. Ids are hashes."""
    query = (
        select(records.c.extraction_id, extractions.c.events).select_from(CURRENT).where(records.c.number + 0 <= last)
    )
    query = query.where((extractions.c.status + "").in_(["done", "partial"]), extractions.c.events != "[]")
    query = (query.where(records.c.profile == profile) if profile else query).order_by(
        *records.c["document_id", "profile"]
    )
    following = connection.execute(query.where(records.c.document_id >= pivot).limit(count)).all()
    first = connection.execute(query.where(records.c.document_id < pivot).limit(count - len(following))).all()
    return [(key, [event["id"] for event in json.loads(unpack(events))]) for key, events in (*following, *first)]
