"""Incidents and their index.

Whoever changes a profile's incidents takes `lock` before reading them, and `reserve` just before writing.
"""

import time
from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, delete, func, select, text, union_all, update

from ...schemas.incident import Summary
from ...schemas.ontology import name_key
from ...text.times import days_of
from ..bulk import SKIP, among, delete_rows, insert_rows, listed, replace_rows
from ..dialect import chunks
from ..packing import unpack
from ..prepared import Prepared
from ..tables.decisions import rulings
from ..tables.incidents import (
    incident_bodies,
    incident_clock,
    incident_entities,
    incident_keys,
    incident_search,
    incidents,
    past_stories,
    reports,
)
from .search import index_words

Key = tuple[str, int]

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)

_OF_ONLY_REPORT = select(reports.c.summary).where(reports.c.incident == incident_bodies.c.number).limit(1)
SUMMARY = func.coalesce(
    func.nullif(incident_bodies.c.summary, ""), _OF_ONLY_REPORT.correlate(incident_bodies).scalar_subquery()
).label("summary")
"""Most incidents are one report and no more. Those have an empty body."""

_LOCKS = 0x6576_6C6B  # any number that other applications are unlikely to use
_LOCK_ALL = select(func.pg_advisory_xact_lock(_LOCKS))
_LOCK_ONE = select(
    func.pg_advisory_xact_lock_shared(_LOCKS), func.pg_advisory_xact_lock(_LOCKS, func.hashtext(bindparam("profile")))
)
_RESERVE = Prepared(
    update(incident_clock)
    .values(change=incident_clock.c.change + bindparam("count"))
    .returning(incident_clock.c.change)
)
_CLOCK = Prepared(select(incident_clock.c.change))
_NUMBERS = select(incidents.c.number).where(among(incidents.c.id, "ids"))
_BODIES = select(incident_bodies.c.number, SUMMARY)
_LOAD = Prepared(
    union_all(
        _BODIES.where(among(incident_bodies.c.number, "numbers")), _BODIES.where(incident_bodies.c.number.in_(_NUMBERS))
    )
)
_LATEST = "FROM incident_keys WHERE key = {0} AND day <= {1} ORDER BY day DESC, incident DESC LIMIT :each"
_CANDIDATES = {
    "sqlite": text(f"""
        SELECT (
            SELECT group_concat(day || ' ' || incident, ' ') FROM (
                SELECT day, incident {_LATEST.format("json_extract(value, '$[0]')", "json_extract(value, '$[1]')")}
            )
        ) FROM json_each(:keys) ORDER BY json_each.key
    """),
    "postgresql": text(f"""
        SELECT (
            SELECT string_agg(day || ' ' || incident, ' ') FROM (
                SELECT day, incident {_LATEST.format("value ->> 0", "CAST(value ->> 1 AS integer)")}
            ) AS latest
        ) FROM jsonb_array_elements(CAST(:keys AS jsonb)) WITH ORDINALITY ORDER BY ordinality
    """),
}


class Revision(NamedTuple):
    """An incident as it is to be written, with what it was."""

    number: int
    summary: Summary
    keys: Collection[Key]
    old_keys: Collection[Key] = ()
    old_entities: Mapping[str, str] = {}
    is_its_report: bool = False
    """Whether it has one source, whose summary this is."""


def lock(connection: Connection, profile: str | None = None) -> None:
    """Keep others from changing a profile's incidents and rulings until the commit, or else those of all profiles.

    SQLite has one writer at a time anyway.
    """
    if connection.dialect.name == "postgresql":
        connection.execute(_LOCK_ALL if profile is None else _LOCK_ONE, {"profile": profile})
    if profile is None:
        reserve(connection, 0)


def reserve(connection: Connection, count: int) -> range:
    """Change numbers, and with them the store-wide lock, held until commit.

    Changes therefore commit in the order of their numbers, so a reader's cursor skips none. It also guards what
    profiles share: entities, stories and alerts.
    """
    last: int = _RESERVE.first(connection, {"count": count}).change
    return range(last - count + 1, last + 1)


def last_change(connection: Connection) -> int:
    change: int = _CLOCK.first(connection, {}).change
    return change


def candidates(connection: Connection, keys: Iterable[Key], each: int) -> dict[Key, list[tuple[int, int]]]:
    """For each key and day, the days and numbers of so many of the latest incidents filed under it up to that day."""
    wanted, found = list(dict.fromkeys(keys)), {}
    values = {"keys": listed(wanted), "each": each}
    rows = connection.scalars(_CANDIDATES[connection.dialect.name], values).all() if wanted else ()
    for key, row in zip(wanted, rows, strict=True):
        figures = map(int, row.split() if row else ())
        found[key] = sorted(zip(figures, figures, strict=True), reverse=True)
    return found


def numbers_of(connection: Connection, incident_ids: Collection[str]) -> list[int]:
    return list(connection.scalars(_NUMBERS, {"ids": listed(incident_ids)})) if incident_ids else []


def load(connection: Connection, numbers: Collection[int] = (), ids: Collection[str] = ()) -> dict[int, Summary]:
    """By number, those that have one of these numbers or ids."""
    rows = _LOAD.rows(connection, {"numbers": listed(numbers), "ids": listed(ids)}) if numbers or ids else ()
    return {number: summary_of(summary) for number, summary in sorted(rows)}


def summary_of(stored: str) -> Summary:
    """From a report or from `SUMMARY`."""
    return Summary.model_validate_json(unpack(stored))


def save(connection: Connection, revisions: Sequence[Revision], changes: Iterable[int]) -> None:
    """Write incidents and their index entries, each with the next of `changes`."""
    rows = [
        row_of(revision.number, change, revision.summary) for revision, change in zip(revisions, changes, strict=True)
    ]
    replace_rows(connection, incidents, rows)
    now = time.time()
    bodies = [{"number": revision.number, "summary": _body(revision), "changed_at": now} for revision in revisions]
    replace_rows(connection, incident_bodies, bodies)
    index_words(connection, {revision.number: revision.summary for revision in revisions})
    unfiled, filed, unlinked, linked = [], [], [], []
    for number, summary, keys, old_keys, old_entities, _ in revisions:
        entities = entities_of(summary)
        unfiled += [{"key": key, "day": day, "incident": number} for key, day in old_keys if (key, day) not in keys]
        filed += [{"key": key, "day": day, "incident": number} for key, day in keys if (key, day) not in old_keys]
        unlinked += [{"entity": entity, "incident": number} for entity in old_entities if entity not in entities]
        linked += [
            {"entity": entity, "incident": number, "roles": roles}
            for entity, roles in entities.items()
            if roles != old_entities.get(entity)
        ]
    delete_rows(connection, incident_keys, unfiled)
    insert_rows(connection, incident_keys, filed, SKIP)
    delete_rows(connection, incident_entities, unlinked)
    replace_rows(connection, incident_entities, linked)


def row_of(number: int, change: int, summary: Summary) -> dict[str, object]:
    incident = summary.incident
    occurred = days_of(incident.occurred or "")
    copied = ("id", "profile", "event_type", "modality", "is_news", "confidence", "sources", "merged_into")
    return {name: getattr(incident, name) for name in copied} | {
        "number": number,
        "change": change,
        "reported": incident.first_reported.timestamp(),
        "day": (incident.first_reported - EPOCH).days,
        "occurred_day": (occurred[0] - EPOCH.date()).days if occurred else None,
    }


def _body(revision: Revision) -> str:
    if revision.is_its_report:
        return ""
    return revision.summary.model_dump_json(exclude_defaults=True, exclude={"spellings", "least_confidence", "match"})


def entities_of(summary: Summary) -> dict[str, str]:
    """The roles of each, as they are stored. A withdrawn incident is on no entity's page."""
    roles: dict[str, str] = {}
    for participant in summary.incident.entities if summary.incident.sources else ():
        roles[participant.id] = roles.get(participant.id, " ") + name_key(participant.role or "") + " "
    return roles


def retire(connection: Connection, number: int, incident_id: str, successor_id: str) -> None:
    """Take an incident out of the index, and let the ids that led to it lead straight to its successor."""
    connection.execute(delete(incident_keys).where(incident_keys.c.incident == number))
    connection.execute(update(incidents).where(incidents.c.merged_into == incident_id).values(merged_into=successor_id))


def successors(connection: Connection, incident_ids: Collection[str]) -> dict[str, str]:
    """Where each retired id among these now leads."""
    query = select(incidents.c.id, incidents.c.merged_into)
    rows = (
        row
        for chunk in chunks(sorted(incident_ids))
        for row in connection.execute(query.where(incidents.c.id.in_(chunk)))
    )
    return {incident_id: successor for incident_id, successor in rows if successor}


def all_successors(connection: Connection) -> dict[str, str]:
    retired = select(incidents.c.id, incidents.c.merged_into).where(incidents.c.merged_into.is_not(None))
    return dict(connection.execute(retired).all())


def withdrawn(connection: Connection, before: float, limit: int = 5000) -> list[int]:
    """Incidents without sources or a successor that were first reported before a time, and that no undo needs."""
    old = (incidents.c.day <= before // 86400) & (incidents.c.reported < before)
    ended = (incidents.c.sources == 0) & incidents.c.merged_into.is_(None)
    decided = select(rulings.c.number).where(rulings.c.incident == incidents.c.id).exists()
    return list(connection.scalars(select(incidents.c.number).where(old, ended, ~decided).limit(limit)))


def remove(connection: Connection, numbers: Sequence[int]) -> None:
    """With the retired ids that led to them."""
    owners = (
        (incidents, "number"),
        (incident_bodies, "number"),
        (incident_search, "rowid"),
        (incident_keys, "incident"),
        (incident_entities, "incident"),
        (past_stories, "incident"),
        (reports, "incident"),
    )
    retired = incidents.alias()
    leading_to = select(retired.c.number).join(incidents, incidents.c.id == retired.c.merged_into)
    predecessors = [
        number
        for chunk in chunks(numbers)
        for number in connection.scalars(leading_to.where(incidents.c.number.in_(chunk)))
    ]
    for chunk in chunks([*numbers, *predecessors]):
        for table, column in owners:
            connection.execute(delete(table).where(table.c[column].in_(chunk)))
