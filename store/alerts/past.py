"""What each article has alerted for, kept once it leaves the incident, so that its later texts do not alert again."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Connection, delete, literal, select, union_all

from ..dialect import chunks, insert_new
from ..tables.feeds import versions
from ..tables.incidents import copies, incident_entities, incidents, reports
from ..tables.watchlists import alerts, past_alerts, sightings

_ABOUT = ("watchlist", "incident_id", "entity", "profile", "event_type", "modality")


class PastAlert(NamedTuple):
    document_id: str
    watchlist: str
    incident_id: str
    entity: str
    profile: str
    event_type: str
    modality: str


def keep(connection: Connection, document_ids: Sequence[str]) -> None:
    """For these documents, their copies and originals, the incidents that they report and a watchlist knows."""
    own = (
        select(reports.c.document_id, *alerts.c["watchlist", "incident_id"], incident_entities.c.entity)
        .add_columns(reports.c.profile, *incidents.c["event_type", "modality"])
        .join_from(reports, incidents, incidents.c.number == reports.c.incident)
        .join(alerts, alerts.c.incident_id == incidents.c.id)
        .join(incident_entities, incident_entities.c.incident == reports.c.incident)
        .where((alerts.c.entity == incident_entities.c.entity) | (alerts.c.entity == ""))
    )
    about = own.selected_columns[1:]
    is_copy = (copies.c.duplicate_of == reports.c.document_id) & (copies.c.profile == reports.c.profile)
    of_copies = own.with_only_columns(copies.c.document_id, *about).join(copies, is_copy)
    # A text may have alerted after its correction took over, and before that was read.
    is_overtaken = (versions.c.document_id == reports.c.document_id) & versions.c.unsettled
    of_originals = own.with_only_columns(versions.c.original, *about).join(versions, is_overtaken)
    for chunk in chunks(document_ids):
        chosen = union_all(*(rows.where(reports.c.document_id.in_(chunk)) for rows in (own, of_copies, of_originals)))
        connection.execute(insert_new(connection, past_alerts).from_select(["document_id", *_ABOUT], chosen))


def pass_on(connection: Connection, giver: str, heir: str) -> None:
    keep(connection, [giver])
    rows = select(literal(heir), *past_alerts.c[_ABOUT]).where(past_alerts.c.document_id == giver)
    connection.execute(insert_new(connection, past_alerts).from_select(["document_id", *_ABOUT], rows))


def of_documents(connection: Connection, document_ids: Sequence[str]) -> list[PastAlert]:
    """Without those that still wait: if their incident is withdrawn, they are never sent."""
    waiting = select(alerts.c.number).where(
        alerts.c.incident_id == past_alerts.c.incident_id,
        alerts.c.watchlist == past_alerts.c.watchlist,
        (alerts.c.entity == past_alerts.c.entity) | (alerts.c.entity == ""),
        alerts.c.due_at.is_not(None),
    )
    query = select(past_alerts.c.document_id, *past_alerts.c[_ABOUT]).where(~waiting.exists())
    found = (connection.execute(query.where(past_alerts.c.document_id.in_(chunk))) for chunk in chunks(document_ids))
    return [PastAlert(*row) for rows in found for row in rows]


def remove(connection: Connection, document_ids: Sequence[str]) -> None:
    for chunk in chunks(document_ids):
        for table in (past_alerts, sightings):
            connection.execute(delete(table).where(table.c.document_id.in_(chunk)))
