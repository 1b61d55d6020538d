"""Reading entities, by id or by any of their names."""

from dataclasses import replace

from ..incidents.entities.directory import Directory
from ..incidents.entities.names import name_words
from ..schemas.entity import Entity, entity_id
from ..schemas.queries import IncidentFilter, NameInQuery
from ..store.database import Connection, Store
from ..store.incidents import entities
from ..text.queries import parse

MAX_QUERY_WORDS, MAX_NAME_WORDS = 12, 6


def get_entity(store: Store, wanted_id: str) -> Entity | None:
    """The id of any of its names leads to it."""
    with store.reading() as connection:
        found = _going_by(connection, wanted_id)
    return found[0] if len(found) == 1 else next((entity for entity in found if entity.id == wanted_id), None)


def find_entities(store: Store, name: str) -> list[Entity]:
    """Those that go by a name. A surname or initials may stand for several."""
    with store.reading() as connection:
        return _going_by(connection, _id_of(name))


def with_aliases(connection: Connection, wanted: IncidentFilter) -> IncidentFilter:
    """The filter with its entities under all their ids, and with the entity that its words name, if any."""
    if wanted.entity:
        named = _going_by(connection, wanted.entity) or _going_by(connection, _id_of(wanted.entity))
        wanted = replace(wanted, entities=[entity.id for entity in named] or [_id_of(wanted.entity)])
    if wanted.entities:
        directory = Directory(entities.spellings_around(connection, wanted.entities))
        wanted = replace(wanted, entities=[member for key in wanted.entities for member in directory.family(key)])
    query = parse(wanted.words)
    words = [] if query.has_operators else [word for (term,) in query.required for word in term.text.split()]
    del words[MAX_QUERY_WORDS:]
    spans = {
        _id_of(" ".join(words[start : start + length])): (start, start + length)
        for length in range(min(len(words), MAX_NAME_WORDS), 0, -1)
        for start in range(len(words) - length + 1)
    }
    known = entities.going_by(connection, spans) if spans else {}
    for alias_id, (start, end) in spans.items():
        if alias_id not in known:
            continue
        directory = Directory(entities.spellings_around(connection, known[alias_id]))
        ids = {member for key in known[alias_id] for member in directory.family(key)}
        if ids - {alias_id}:  # a name that has no other is found by its words
            return replace(wanted, name=NameInQuery(sorted(ids), " ".join(words[:start] + words[end:])))
    return wanted


def _going_by(connection: Connection, alias_id: str) -> list[Entity]:
    ids = [alias_id, *entities.going_by(connection, [alias_id]).get(alias_id, ())]
    directory = Directory(entities.spellings_around(connection, ids))
    found = (directory.entity(key) for key in dict.fromkeys(map(directory.principal, ids)))
    return [entity for entity in found if entity]


def _id_of(name: str) -> str:
    return entity_id("".join(name_words(name)))
