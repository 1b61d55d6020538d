"""Watchlists and their names."""

import json
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from sqlalchemy import Connection, bindparam, delete, insert, or_, select, update

from ..schemas.watchlist import WatchedName, Watchlist
from .dialect import NOW, chunks, replacing
from .entities import LINKING
from .prepared import Prepared
from .tables.incidents import entity_names
from .tables.watchlists import alerts, watched_entities, watched_names, watchlists

_ANY = Prepared(select(watchlists.c.name).limit(1))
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
class Stored:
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


def stored(connection: Connection, name: str | None = None) -> list[Stored]:
    """All of them, or the one with this name."""
    query = select(*watchlists.c["body", "size", "error"]).order_by(watchlists.c.name)
    rows = connection.execute(query if name is None else query.where(watchlists.c.name == name))
    return [Stored(Watchlist.model_validate_json(body), size, error) for body, size, error in rows]


def load(connection: Connection, name: str) -> Watchlist | None:
    return next((found.watchlist for found in stored(connection, name)), None)


def names(connection: Connection, watchlist: str) -> list[WatchedName]:
    query = select(*watched_names.c["name", "aliases"]).where(watched_names.c.watchlist == watchlist)
    rows = connection.execute(query.order_by(watched_names.c.position))
    return [WatchedName(name=name, aliases=json.loads(aliases)) for name, aliases in rows]


def entity_ids(connection: Connection, watchlist: str | None = None) -> set[str]:
    query = select(watched_entities.c.entity)
    return set(
        connection.scalars(query if watchlist is None else query.where(watched_entities.c.watchlist == watchlist))
    )


def linked_entity_ids(connection: Connection, watchlist: str | None) -> set[str]:
    """Those of `entity_ids` that an alias may link with another. Most are linked with none."""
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
