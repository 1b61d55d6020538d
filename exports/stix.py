"""STIX 2.1 bundles, of incidents or of records. The same input always gives the same bytes."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from functools import cache
from typing import TextIO

import structlog

from ..incidents.reports import Origin, read_reports
from ..incidents.summary.sums import add
from ..schemas.event import Event
from ..schemas.incident import Incident, Summary
from ..schemas.incident_detail import IncidentDetail, Quote
from ..schemas.loading import load_schema
from ..schemas.ontology import Schema
from ..schemas.record import Record
from .records import StoredReports
from .stix_objects import SUBJECTS, Object, objects_of, producer, report_of, stix_id

_UNDATED = datetime(1970, 1, 1, tzinfo=UTC)

log = structlog.get_logger()


def write_incident_bundle(details: Iterable[IncidentDetail], out: TextIO) -> None:
    """With a report for what each source says of each incident."""

    def objects(detail: IncidentDetail) -> list[Object]:
        incident, found = detail.incident, list(objects_of(detail))
        reports = [
            report_of(
                f"{quote.document_id}:{incident.id}",
                quote,
                [quote.sentence or incident.sentence],
                found,
                detail.changed,
            )
            for quote in detail.quotes
        ]
        return found + reports

    # STIX cannot say that something did not happen, so anything else would read as a fact.
    _write((objects(detail) for detail in details if detail.incident.modality == "actual"), out)


def write_bundle(records: Iterable[Record], out: TextIO, stored: StoredReports | None = None) -> None:
    """With a report for each document that states an actual event of a cybersecurity type."""
    foreign: set[str] = set()

    def objects() -> Iterator[list[Object]]:
        reported: set[str] = set()
        for record in records:
            foreign.update(event.event_type for event in record.events if event.event_type not in SUBJECTS)
            # A document has a record under each of its profiles.
            key = f"{record.id}:{record.profile}" if record.id in reported else record.id
            if found := _record_objects(record, key, stored):
                reported.add(record.id)
                yield found

    _write(objects(), out)
    if foreign:
        advice = (
            "this STIX export covers only the cybersecurity types; `eventwire incidents --format stix` has the rest"
        )
        log.warning(advice, left_out=sorted(foreign))


def _write(groups: Iterable[list[Object]], out: TextIO) -> None:
    written: set[str] = set()
    content = hashlib.sha256()
    # The standard forbids an empty list of objects, and stix2 3.0 cannot load a bundle without the list.
    out.write('{"type": "bundle", "objects": [\n' + json.dumps(producer()))
    for group in groups:
        for item in group:
            if item["id"] not in written:
                encoded = json.dumps(item)
                out.write(",\n" + encoded)
                written.add(item["id"])
                content.update(encoded.encode())
        out.flush()
    out.write(f'\n], "id": "{stix_id("bundle", content.hexdigest())}"}}\n')


def _record_objects(record: Record, key: str, stored: StoredReports | None) -> list[Object]:
    published = record.published or _UNDATED
    details = list(_as_told_by(record, published, stored))
    found = [item for detail in details for item in objects_of(detail)]
    if not found:
        return []
    source = Quote(record.id, record.source, record.title, record.url, published, None)
    made_by = {"source_name": "eventwire snapshot", "external_id": record.snapshot, "description": record.profile}
    sentences = (detail.incident.sentence for detail in details)
    return [*found, report_of(key, source, sentences, found, published, *([made_by] if record.snapshot else []))]


def _as_told_by(record: Record, published: datetime, stored: StoredReports | None) -> Iterator[IncidentDetail]:
    """Its incidents as it alone tells them. An older release's reports have no names, so those are read afresh."""
    events = [event for event in record.events if event.modality == "actual" and event.event_type in SUBJECTS]
    told = stored(record) if stored and events else {}
    incident_ids = dict.fromkeys(event.incident_id or "" for event in events)
    if incident_ids.keys() <= told.keys() and any(incident.entities for incident in told.values()):
        told = {incident_id: told[incident_id] for incident_id in incident_ids}
    else:
        told = _read_afresh(record, events, published)
    for incident_id, incident in told.items():
        event_type = _schema().event_type(incident.event_type)
        yield IncidentDetail(incident.model_copy(update={"id": incident_id}), event_type, [], published)


def _read_afresh(record: Record, events: list[Event], published: datetime) -> dict[str, Incident]:
    origin = Origin(record.id, record.profile or "", record.text, record.title, record.published, published)
    summaries: dict[str, Summary] = {}
    for report in read_reports(origin, events, _schema()):
        for incident_id in dict.fromkeys(event.incident_id or report.summary.incident.id for event in report.events):
            summaries[incident_id] = (
                add(summaries[incident_id], report.summary) if incident_id in summaries else report.summary
            )
    return {incident_id: summary.incident for incident_id, summary in summaries.items()}


@cache
def _schema() -> Schema:
    types = (*load_schema("casie").types, *load_schema("news").types)
    return Schema(name="casie", types=tuple(kind for kind in types if kind.name in SUBJECTS))
