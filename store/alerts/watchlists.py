"""Watchlists, their names, and the incidents that they match."""

import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple
from uuid import uuid4

from sqlalchemy import (
    ColumnElement,
    Connection,
    Select,
    bindparam,
    delete,
    desc,
    func,
    literal_column,
    or_,
    select,
    true,
    update,
)

from ...schemas.entity import EntityKind
from ...schemas.ontology import name_key
from ...schemas.queries import Watched
from ...schemas.watchlist import SURE, NameForm, Offer, WatchedName, Watchlist
from ..bulk import insert_rows
from ..dialect import NOW, chunks, upsert
from ..incidents.entities import LINKING
from ..prepared import Prepared
from ..tables.incidents import entity_names, incident_entities, incidents
from ..tables.watchlists import alerts, sightings, watched_entities, watched_names, watchlists

IS_SURE = watched_entities.c.form.in_([literal_column(f"'{form}'") for form in SURE])
OF_ITS_NAME = (watched_names.c.watchlist == watched_entities.c.watchlist) & (
    watched_names.c.position == watched_entities.c.position
)

_ANY = Prepared(select(watchlists.c.name).limit(1))
_STORED = select(*watchlists.c["body", "size", "error", "stamp", "held_until"]).order_by(watchlists.c.name)
_ALL, _ONE = Prepared(_STORED), Prepared(_STORED.where(watchlists.c.name == bindparam("wanted")))
_WATCHING = (
    select(*watched_entities.c["watchlist", "entity"], watched_names.c.name, watched_entities.c.form)
    .join(watched_names, OF_ITS_NAME)
    .where(watched_entities.c.entity.in_(bindparam("ids", expanding=True)), IS_SURE)
)
_KEYS = select(watched_entities.c.entity, watched_names.c.name, *watched_entities.c["form", "words"]).join_from(
    watched_entities, watched_names, OF_ITS_NAME
)
_UNLESS_OFFERED = (
    "ON CONFLICT (watchlist, entity, position) DO UPDATE SET form = excluded.form"
    " WHERE watched_entities.form = 'offered'"
)
_OTHER = watched_entities.alias()
_GIVEN_TOO = select(_OTHER.c.form).where(
    _OTHER.c.watchlist == watched_entities.c.watchlist,
    _OTHER.c.entity == watched_entities.c.entity,
    _OTHER.c.form == "given",
)
_DOUBTED = _KEYS.where(watched_entities.c.form.in_(["likely", "faint", "offered"]))
_SPELLINGS = select(entity_names.c.text).where(
    entity_names.c.entity_id == watched_entities.c.entity,
    entity_names.c.alias_id == watched_entities.c.entity,
    entity_names.c.relation == "name",
)


@dataclass(frozen=True, slots=True)
class StoredWatchlist:
    watchlist: Watchlist
    size: int
    error: str | None
    stamp: str | None
    """Another after each save of its names. None while they have only the keys of an earlier release."""
    held_until: int
    """The number of the last incident from that release."""


class Key(NamedTuple):
    """The entity id that one form of a watched name has."""

    entity: str
    name: str
    form: NameForm
    words: str | None
    """None if an article gave it, since no table of watchlists holds an article's words."""


def save(connection: Connection, watchlist: Watchlist, size: int) -> None:
    row = {"body": watchlist.model_dump_json(), "size": size, "error": None, "paused_until": 0}
    statement = upsert(connection.dialect.name, watchlists).values(name=watchlist.name, **row)
    connection.execute(statement.on_conflict_do_update(index_elements=["name"], set_=row))


def save_names(connection: Connection, watchlist: str, names: Sequence[WatchedName], keys: Sequence[Key]) -> None:
    """In place of those that it had."""
    for table in (watched_names, watched_entities):
        connection.execute(delete(table).where(table.c.watchlist == watchlist))
    rows = [
        {"watchlist": watchlist, "position": position, "name": watched.name, "aliases": json.dumps(watched.aliases)}
        | {"notes": watched.model_dump_json(include={"columns", "answers"})}
        for position, watched in enumerate(names)
    ]
    insert_rows(connection, watched_names, rows)
    _insert_keys(connection, watchlist, keys, {watched.name: position for position, watched in enumerate(names)})
    connection.execute(update(watchlists).where(watchlists.c.name == watchlist).values(stamp=uuid4().hex))


def add_keys(connection: Connection, watchlist: str, keys: Sequence[Key]) -> None:
    """Forms that articles have given. One that is there stays as it is, unless it was only offered."""
    if keys:
        _insert_keys(connection, watchlist, keys, _positions(connection, watchlist, {key.name for key in keys}))


def sure_entities(connection: Connection, watchlist: str, names: Collection[str]) -> list[tuple[str, str]]:
    """The id of each sure form of these names, with the name. Joined to more, SQLite would read the whole list."""
    named = {position: name for name, position in _positions(connection, watchlist, names).items()}
    query = select(*watched_entities.c["entity", "position"]).where(watched_entities.c.watchlist == watchlist, IS_SURE)
    query = query.order_by(watched_entities.c.position)
    found = (connection.execute(query.where(watched_entities.c.position.in_(chunk))) for chunk in chunks(list(named)))
    return [(entity, named[position]) for rows in found for entity, position in rows]


def all_sure_entities(connection: Connection, watchlist: str) -> set[str]:
    query = select(watched_entities.c.entity).where(watched_entities.c.watchlist == watchlist, IS_SURE)
    return set(connection.scalars(query))


def _positions(connection: Connection, watchlist: str, names: Collection[str]) -> dict[str, int]:
    query = select(*watched_names.c["name", "position"]).where(watched_names.c.watchlist == watchlist)
    found = (connection.execute(query.where(watched_names.c.name.in_(chunk))) for chunk in chunks(list(names)))
    return {name: position for rows in found for name, position in rows}


def _insert_keys(connection: Connection, watchlist: str, keys: Sequence[Key], positions: Mapping[str, int]) -> None:
    rows = [
        {"watchlist": watchlist, "entity": entity, "position": positions[name], "form": form, "words": words}
        for entity, name, form, words in sorted(keys, key=lambda key: key.form == "offered", reverse=True)
    ]
    unique = {(row["entity"], row["position"]): row for row in rows}
    insert_rows(connection, watched_entities, list(unique.values()), _UNLESS_OFFERED)


def keys(connection: Connection, watchlist: str) -> list[Key]:
    query = _KEYS.where(watched_entities.c.watchlist == watchlist, watched_entities.c.words.is_not(None))
    return [Key(*row) for row in connection.execute(query)]


def entities_of_several_words(connection: Connection) -> list[tuple[str, str, EntityKind]]:
    """All in the store, each with its id, its name and its kind."""
    query = select(*entity_names.c["alias_id", "text", "kind"]).where(entity_names.c.relation == "name")
    return list(connection.execute(query.where(entity_names.c.text.contains(" "))))


def offers(connection: Connection, watchlist: str, limit: int) -> list[Offer]:
    """The forms that are not sure and that incidents have. Short ones come first, since they lose more alerts."""
    uses = select(func.count()).where(incident_entities.c.entity == watched_entities.c.entity).scalar_subquery()
    usual = _SPELLINGS.order_by(entity_names.c.reports.desc()).limit(1).scalar_subquery()
    query = _DOUBTED.with_only_columns(watched_names.c.name, usual, uses.label("uses"))
    query = query.where(watched_entities.c.watchlist == watchlist, _SPELLINGS.exists(), ~_GIVEN_TOO.exists())
    query = query.order_by(watched_entities.c.words.is_(None), desc("uses"), watched_names.c.position).limit(limit)
    return [Offer(name=name, alias=alias, incidents=count) for name, alias, count in connection.execute(query)]


def unseen_short_forms(connection: Connection, watchlist: str, limit: int) -> list[Key]:
    """Of those that no incident has yet, the likely ones of one word, and the doubtful remarks in brackets."""
    form, words = watched_entities.c["form", "words"]
    is_remark = (form == "offered") & func.lower(watched_names.c.name).contains("(" + words)
    query = _DOUBTED.where(watched_entities.c.watchlist == watchlist, ~_SPELLINGS.exists(), ~_GIVEN_TOO.exists())
    query = query.where(is_remark | ((form == "likely") & ~words.contains(" ")))
    return [Key(*row) for row in connection.execute(query.order_by(watched_entities.c.position).limit(limit))]


def remove(connection: Connection, name: str) -> None:
    connection.execute(delete(watchlists).where(watchlists.c.name == name))
    for table in (watched_names, watched_entities, alerts, sightings):
        connection.execute(delete(table).where(table.c.watchlist == name))


def exist(connection: Connection) -> bool:
    return _ANY.first(connection, {}) is not None


def stored(connection: Connection, name: str | None = None) -> list[StoredWatchlist]:
    """All of them, or the one with this name."""
    rows = _ALL.rows(connection, {}) if name is None else _ONE.rows(connection, {"wanted": name})
    return [StoredWatchlist(_parsed(body), *rest) for body, *rest in rows]


@lru_cache(maxsize=256)
def _parsed(body: str) -> Watchlist:
    return Watchlist.model_validate_json(body)


def load(connection: Connection, name: str) -> Watchlist | None:
    return next((found.watchlist for found in stored(connection, name)), None)


def names(
    connection: Connection, watchlist: str, limit: int | None = None, among: Collection[str] | None = None
) -> list[WatchedName]:
    query = select(*watched_names.c["name", "aliases", "notes"]).where(watched_names.c.watchlist == watchlist)
    parts = [query.order_by(watched_names.c.position).limit(limit)]
    if among is not None:
        positions = list(_positions(connection, watchlist, among).values())
        parts = [query.where(watched_names.c.position.in_(chunk)) for chunk in chunks(positions)]
    return [
        WatchedName(name=name, aliases=json.loads(aliases), **json.loads(notes or "{}"))
        for part in parts
        for name, aliases, notes in connection.execute(part)
    ]


def linked_entity_ids(connection: Connection, watchlist: str | None) -> set[str]:
    """The entities on a watchlist, or on any, that an alias may link with another. Most are linked with none."""
    linking = select(entity_names.c.relation).where(entity_names.c.relation.in_(LINKING))
    is_linked = or_(
        *(linking.where(entity_names.c[end] == watched_entities.c.entity).exists() for end in ("entity_id", "alias_id"))
    )
    query = select(watched_entities.c.entity).where(is_linked, IS_SURE)
    return set(
        connection.scalars(query if watchlist is None else query.where(watched_entities.c.watchlist == watchlist))
    )


def watching(connection: Connection, ids: Collection[str]) -> list[tuple[str, Key]]:
    """The sure keys of these entities, each with its watchlist."""
    rows = (row for chunk in chunks(sorted(ids)) for row in connection.execute(_WATCHING, {"ids": chunk}))
    return [(row.watchlist, Key(row.entity, row.name, row.form, None)) for row in rows]


def set_error(connection: Connection, name: str, error: str | None, pause: float = 0.0) -> None:
    connection.execute(
        update(watchlists).where(watchlists.c.name == name).values(error=error, paused_until=NOW + pause)
    )


def on_watchlist(watched: Watched) -> list[ColumnElement[bool]]:
    """Conditions on `incidents`, which are worked out from the watchlist's names."""
    watchlist, linked = watched.watchlist, _in_its_roles(watched.watchlist)
    by_name = linked.join(watched_entities, _is_listed(watchlist))
    by_alias = linked.where(incident_entities.c.entity.in_(watched.aliases))
    return [incidents.c.number.in_(by_name.union_all(by_alias)), *limits_of(watchlist)]


def is_watched(watched: Watched) -> ColumnElement[bool]:
    """A condition on `incident_entities`."""
    listed = select(watched_entities.c.entity).where(_is_listed(watched.watchlist))
    return listed.exists() | incident_entities.c.entity.in_(watched.aliases)


def _among_watched(watchlist: Watchlist) -> list[ColumnElement[bool]]:
    """As `on_watchlist`, for the few incidents in the parameter `ids`, given their watched `entities`."""
    is_given = incident_entities.c.entity.in_(bindparam("entities", expanding=True))
    involved = _in_its_roles(watchlist).where(incident_entities.c.incident == incidents.c.number, is_given).exists()
    return [
        incidents.c.id.in_(bindparam("ids", expanding=True)),
        incidents.c.sources > 0,
        involved,
        *limits_of(watchlist),
    ]


def still_matching(
    connection: Connection, watchlist: Watchlist, incident_ids: Sequence[str], watched: Collection[str]
) -> set[str]:
    query = select(incidents.c.id).where(*_among_watched(watchlist))
    batches = ({"ids": chunk, "entities": list(watched)} for chunk in chunks(incident_ids))
    return {incident_id for batch in batches for incident_id in connection.scalars(query, batch)}


def limits_of(watchlist: Watchlist, with_roles: bool = False) -> list[ColumnElement[bool]]:
    """Conditions on `incidents`, and with its roles on `incident_entities` too."""
    limits = {"event_type": watchlist.types, "modality": watchlist.modalities, "profile": watchlist.profiles}
    chosen = [incidents.c[column].in_(values) for column, values in limits.items() if values]
    return [incidents.c.confidence >= watchlist.min_confidence, *chosen, *[_fills_a_role(watchlist)] * with_roles]


def _in_its_roles(watchlist: Watchlist) -> Select[int]:
    return select(incident_entities.c.incident).where(_fills_a_role(watchlist))


def _fills_a_role(watchlist: Watchlist) -> ColumnElement[bool]:
    fills = [incident_entities.c.roles.contains(f" {name_key(role)} ") for role in watchlist.roles]
    return or_(*fills) if fills else true()


def _is_listed(watchlist: Watchlist) -> ColumnElement[bool]:
    is_its_entity = watched_entities.c.entity == incident_entities.c.entity
    return (watched_entities.c.watchlist == watchlist.name) & is_its_entity & IS_SURE
