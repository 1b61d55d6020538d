"""The names under which watchlists have an entity."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from ..incidents.entities.directory import Directory
from ..schemas.incident_detail import IncidentDetail
from ..store.alerts import watchlists
from ..store.alerts.watchlists import Key
from ..store.database import Connection
from ..store.incidents import entities

Names = tuple[str, ...]
"""An entity's rows on one list, such as "Acme Ltd" and "Acme GmbH"."""


def watched_as(connection: Connection, entity_ids: Collection[str]) -> dict[str, dict[str, Names]]:
    """By watchlist, those of these entities that it watches under any of their names. A given name beats a derived."""
    directory = Directory(entities.spellings_around(connection, entity_ids))
    members = {member for entity_id in entity_ids for member in directory.family(entity_id)}
    found: dict[str, dict[str, list[Key]]] = {}
    for watchlist, key in watchlists.watching(connection, members):
        for entity_id in directory.family(key.entity):
            found.setdefault(watchlist, {}).setdefault(entity_id, []).append(key)

    def surest(keys: Sequence[Key]) -> Names:
        return tuple(sorted({key.name for key in keys if key.form == "given"} or {key.name for key in keys}))

    return {watchlist: {entity: surest(keys) for entity, keys in own.items()} for watchlist, own in found.items()}


def with_watched_names(
    connection: Connection, details: Sequence[IncidentDetail], watchlist: str
) -> list[IncidentDetail]:
    """All of them share one mapping."""
    entity_ids = {participant.id for detail in details for participant in detail.incident.entities}
    watched = watched_as(connection, entity_ids).get(watchlist, {})
    columns = columns_of(connection, watchlist, set().union(*watched.values()))
    return [replace(detail, watched=watched, watched_columns=columns) for detail in details]


def columns_of(connection: Connection, watchlist: str, names: Collection[str]) -> dict[str, dict[str, str]]:
    return {watched.name: watched.columns for watched in watchlists.names(connection, watchlist, among=names)}
