"""Watchlists, their names, and the incidents that they match."""

import json
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from sqlalchemy import ColumnElement, Connection, Select, bindparam, delete, insert, or_, select, true, update

from ...schemas.ontology import name_key
from ...schemas.queries import Watched
from ...schemas.watchlist import WatchedName, Watchlist
from ..dialect import NOW, chunks, replacing
from ..incidents.entities import LINKING
from ..prepared import Prepared
from ..tables.incidents import entity_names, incident_entities, incidents
from ..tables.watchlists import alerts, watched_entities, watched_names, watchlists

_ANY = Prepared(select(watchlists.c.name).limit(1))
_ALL = select(*watchlists.c["body", "size", "error"]).order_by(watchlists.c.name)
_ONE = Prepared(_ALL.where(watchlists.c.name == bindparam("wanted")))
_WATCHING = (
    select(*watched_entities.c["watchlist", "entity"], watched_names.c.name)
    .join(
        watched_names,
        (watched_names.c.watchlist == watched_entities.c.watchlist)
        & (watched_names.c.position == watched_entities.c.position),
    )
    .where(watched_entities.c.entity.in_(bindparam("ids", expanding=True)))
)


@dataclass(frozen=True, slots=True)
class StoredWatchlist:
    watchlist: Watchlist
    size: int
    error: str | None


def save(connection: Connection, watchlist: Watchlist, size: int) -> None:
    row = {"name": watchlist.name, "body": watchlist.model_dump_json(), "size": size, "error": None, "paused_until": 0}
    connection.execute(replacing(connection, watchlists), row)


def save_names(connection: Connection, watchlist: str, names: Sequence[tuple[WatchedName, Collection[str]]]) -> None:
    """In place of those that it had. Each comes with its entity ids."""
    for table in (watched_names, watched_entities):
        connection.execute(delete(table).where(table.c.watchlist == watchlist))
    name_rows, entity_rows = [], []
    for position, (watched, entity_ids) in enumerate(names):
        place = {"watchlist": watchlist, "position": position}
        name_rows.append(place | {"name": watched.name, "aliases": json.dumps(watched.aliases)})
        entity_rows += [place | {"entity": entity_id} for entity_id in entity_ids]
    connection.execute(insert(watched_names), name_rows)
    connection.execute(insert(watched_entities), entity_rows)


def remove(connection: Connection, name: str) -> None:
    connection.execute(delete(watchlists).where(watchlists.c.name == name))
    for table in (watched_names, watched_entities, alerts):
        connection.execute(delete(table).where(table.c.watchlist == name))


def exist(connection: Connection) -> bool:
    return _ANY.first(connection, {}) is not None


def stored(connection: Connection, name: str | None = None) -> list[StoredWatchlist]:
    """All of them, or the one with this name."""
    rows = connection.execute(_ALL) if name is None else _ONE.rows(connection, {"wanted": name})
    return [StoredWatchlist(Watchlist.model_validate_json(body), size, error) for body, size, error in rows]


def load(connection: Connection, name: str) -> Watchlist | None:
    return next((found.watchlist for found in stored(connection, name)), None)


def names(connection: Connection, watchlist: str, limit: int | None = None) -> list[WatchedName]:
    query = select(*watched_names.c["name", "aliases"]).where(watched_names.c.watchlist == watchlist)
    rows = connection.execute(query.order_by(watched_names.c.position).limit(limit))
    return [WatchedName(name=name, aliases=json.loads(aliases)) for name, aliases in rows]


def linked_entity_ids(connection: Connection, watchlist: str | None) -> set[str]:
    """The entities on a watchlist, or on any, that an alias may link with another. Most are linked with none."""
    linking = select(entity_names.c.relation).where(entity_names.c.relation.in_(LINKING))
    is_linked = or_(
        *(linking.where(entity_names.c[end] == watched_entities.c.entity).exists() for end in ("entity_id", "alias_id"))
    )
    query = select(watched_entities.c.entity).where(is_linked)
    return set(
        connection.scalars(query if watchlist is None else query.where(watched_entities.c.watchlist == watchlist))
    )


def watching(connection: Connection, ids: Collection[str]) -> list[tuple[str, str, str]]:
    """For those of these entities that are watched: the watchlist, the entity's id, and its name on that list."""
    rows = (row for chunk in chunks(sorted(ids)) for row in connection.execute(_WATCHING, {"ids": chunk}))
    return [(row.watchlist, row.entity, row.name) for row in rows]


def set_error(connection: Connection, name: str, error: str | None, pause: float = 0.0) -> None:
    connection.execute(
        update(watchlists).where(watchlists.c.name == name).values(error=error, paused_until=NOW + pause)
    )


def on_watchlist(watched: Watched) -> list[ColumnElement[bool]]:
    """Conditions on `incidents`, which are worked out from the watchlist's names."""
    watchlist, linked = watched.watchlist, _in_its_roles(watched.watchlist)
    by_name = linked.join(watched_entities, _is_listed(watchlist))
    by_alias = linked.where(incident_entities.c.entity.in_(watched.aliases))
    return [incidents.c.number.in_(by_name.union_all(by_alias)), *_limits(watchlist)]


def among_watched(watchlist: Watchlist) -> list[ColumnElement[bool]]:
    """The same for the few incidents in the parameter `ids`, given those of their `entities` that are watched."""
    is_watched = incident_entities.c.entity.in_(bindparam("entities", expanding=True))
    involved = _in_its_roles(watchlist).where(incident_entities.c.incident == incidents.c.number, is_watched).exists()
    return [
        incidents.c.id.in_(bindparam("ids", expanding=True)),
        incidents.c.sources > 0,
        involved,
        *_limits(watchlist),
    ]


def still_matching(
    connection: Connection, watchlist: Watchlist, incident_ids: Sequence[str], watched: Collection[str]
) -> set[str]:
    query = select(incidents.c.id).where(*among_watched(watchlist))
    batches = ({"ids": chunk, "entities": list(watched)} for chunk in chunks(incident_ids))
    return {incident_id for batch in batches for incident_id in connection.scalars(query, batch)}


def _in_its_roles(watchlist: Watchlist) -> Select[int]:
    fills = [incident_entities.c.roles.contains(f" {name_key(role)} ") for role in watchlist.roles]
    return select(incident_entities.c.incident).where(or_(*fills) if fills else true())


def _is_listed(watchlist: Watchlist) -> ColumnElement[bool]:
    return (watched_entities.c.watchlist == watchlist.name) & (watched_entities.c.entity == incident_entities.c.entity)


def _limits(watchlist: Watchlist) -> list[ColumnElement[bool]]:
    limits = {"event_type": watchlist.types, "modality": watchlist.modalities, "profile": watchlist.profiles}
    chosen = [incidents.c[column].in_(values) for column, values in limits.items() if values]
    return [incidents.c.confidence >= watchlist.min_confidence, *chosen]
