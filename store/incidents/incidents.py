"""Incidents and their index. Writing needs the lock that `reserve` takes."""

import time
from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import UTC, datetime
from functools import cache
from typing import NamedTuple

from sqlalchemy import Connection, Executable, bindparam, delete, literal_column, select, union_all, update

from ...schemas.incident import Summary
from ...schemas.ontology import name_key
from ...text.times import days_of
from ..dialect import chunks, insert_new, replacing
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

_PROBES_AT_ONCE = 16
_RESERVE = Prepared(
    update(incident_clock)
    .values(change=incident_clock.c.change + bindparam("count"))
    .returning(incident_clock.c.change)
)
_CLOCK = Prepared(select(incident_clock.c.change))
_BY_NUMBER = select(*incident_bodies.c["number", "summary"])
_BY_NUMBER = _BY_NUMBER.where(incident_bodies.c.number.in_(bindparam("numbers", expanding=True)))
_NUMBERS = select(incidents.c.number).where(incidents.c.id.in_(bindparam("ids", expanding=True)))
_CHANGED = select(incidents.c.number, incident_keys.c.key).where(incidents.c.change > bindparam("seen"))
_CHANGED = _CHANGED.outerjoin(incident_keys, incident_keys.c.incident == incidents.c.number)
_UNFILE = delete(incident_keys).where(
    incident_keys.c.key == bindparam("digest"),
    incident_keys.c.day == bindparam("filed"),
    incident_keys.c.incident == bindparam("number"),
)
_UNLINK = delete(incident_entities).where(
    incident_entities.c.entity == bindparam("id"), incident_entities.c.incident == bindparam("number")
)


class Revision(NamedTuple):
    """An incident as it is to be written, with what it was."""

    number: int
    summary: Summary
    keys: Collection[Key]
    old_keys: Collection[Key] = ()
    old_entities: Mapping[str, str] = {}


def reserve(connection: Connection, count: int) -> range:
    """Change numbers, and with them the one lock, held until commit.

    Changes therefore commit in the order of their numbers, so a reader's cursor skips none, and two workers never
    both decide that an incident is new.
    """
    last: int = _RESERVE.first(connection, {"count": count}).change
    return range(last - count + 1, last + 1)


def last_change(connection: Connection) -> int:
    change: int = _CLOCK.first(connection, {}).change
    return change


def any_changed(connection: Connection, seen: int, numbers: Collection[int], keys: Collection[str]) -> bool:
    """Whether one of these incidents, or one filed under one of these keys, has changed since a change."""
    changed = connection.execute(_CHANGED, {"seen": seen}).all()
    return any(number in numbers or key in keys for number, key in changed)


def candidates(connection: Connection, keys: Iterable[Key], each: int) -> dict[Key, list[int]]:
    """For each key and day, so many of the latest incidents filed under that key up to that day."""
    found: dict[Key, list[int]] = {key: [] for key in keys}
    for chunk in chunks(list(found), _PROBES_AT_ONCE):
        values: dict[str, object] = {}
        for index, (key, day) in enumerate(chunk):
            values |= {f"key{index}": key, f"day{index}": day}
        for index, number in _probes(len(chunk), each).rows(connection, values):
            found[chunk[index]].append(number)
    return found


@cache
def _probes(count: int, each: int) -> Prepared:
    keys = incident_keys.c
    probes = [
        select(literal_column(str(index)).label("probe"), keys.incident)
        .where(keys.key == bindparam(f"key{index}"), keys.day <= bindparam(f"day{index}"))
        .order_by(keys.day.desc(), keys.incident.desc())
        .limit(literal_column(str(each)))
        .subquery()
        for index in range(count)
    ]
    return Prepared(select(union_all(*map(select, probes)).subquery()))


def numbers_of(connection: Connection, incident_ids: Sequence[str]) -> list[int]:
    return [number for chunk in chunks(incident_ids) for number in connection.scalars(_NUMBERS, {"ids": chunk})]


def load(connection: Connection, numbers: Iterable[int]) -> dict[int, Summary]:
    rows = (row for chunk in chunks(sorted(numbers)) for row in connection.execute(_BY_NUMBER, {"numbers": chunk}))
    return {number: Summary.model_validate_json(summary) for number, summary in rows}


def save(connection: Connection, revisions: Sequence[Revision], changes: Iterable[int]) -> None:
    """Write incidents and their index entries, each with the next of `changes`."""
    if not revisions:
        return
    rows = [
        row_of(revision.number, change, revision.summary) for revision, change in zip(revisions, changes, strict=True)
    ]
    bodies = [{"number": revision.number, "summary": body_of(revision.summary)} for revision in revisions]
    connection.execute(replacing(connection, incidents), rows)
    connection.execute(replacing(connection, incident_bodies), [body | {"changed_at": time.time()} for body in bodies])
    index_words(connection, {revision.number: revision.summary for revision in revisions})
    unfiled, filed, unlinked, linked = [], [], [], []
    for number, summary, keys, old_keys, old_entities in revisions:
        entities = entities_of(summary)
        unfiled += [{"digest": key, "filed": day, "number": number} for key, day in old_keys if (key, day) not in keys]
        filed += [{"key": key, "day": day, "incident": number} for key, day in keys if (key, day) not in old_keys]
        unlinked += [{"id": entity, "number": number} for entity in old_entities if entity not in entities]
        linked += [
            {"entity": entity, "incident": number, "roles": roles}
            for entity, roles in entities.items()
            if roles != old_entities.get(entity)
        ]
    writes: list[tuple[Executable, Sequence[Mapping[str, object]]]] = [
        (_UNFILE, unfiled),
        (insert_new(connection, incident_keys), filed),
        (_UNLINK, unlinked),
        (replacing(connection, incident_entities), linked),
    ]
    for statement, values in writes:
        if values:
            connection.execute(statement, values)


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


def body_of(summary: Summary) -> str:
    return summary.model_dump_json(exclude_defaults=True, exclude={"spellings", "least_confidence", "match"})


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
