"""Matching a data set's names for types and roles with a schema's."""

import json
import re
from collections.abc import Collection, Iterable
from functools import cache
from pathlib import Path

from ..schemas.errors import ConfigurationError
from ..schemas.ontology import EventType, Role, Schema, name_key
from .reading import Dataset, read_text
from .rows import RoleLookup

Wanted = dict[str, list[str] | None]
"""Type names, each with its roles or with None for all of them."""

_LEVEL = re.compile(r"[:./]")


def same_name(name: str, known: Collection[str]) -> str | None:
    """The one known name that is this one, apart from case, separators and either's groups.

    `Justice:Arrest-Jail` is `ArrestJail`; `Life:Die` is not `Crime:Die`.
    """
    if name in known:
        return name
    whole, last = name_key(name), _last(name)
    for found in (
        [candidate for candidate in known if name_key(candidate) == whole],
        [candidate for candidate in known if name_key(candidate) == last or _last(candidate) == whole],
    ):
        if len(found) == 1:
            return found[0]
    return None


def read_types(written: str) -> Wanted:
    """`--types`: names with commas between, or a JSON file that lists types or maps each to its roles."""
    if not written.lower().endswith(".json"):
        names = [name.strip() for name in written.split(",") if name.strip()]
        if not names:
            raise ConfigurationError("--types names no event type")
        return dict.fromkeys(names)
    try:
        data = json.loads(read_text(Path(written).expanduser()))
    except (ValueError, RecursionError) as error:
        raise ConfigurationError(f"--types {written}: this is not JSON: {error}") from None
    if data and _is_names(data):
        return dict.fromkeys(data)
    if data and isinstance(data, dict) and all(map(_is_names, data.values())):
        return data
    raise ConfigurationError(f'--types {written}: expected {{"Type": ["Role", ...], ...}} or ["Type", ...]')


def restrict(schema: Schema, wanted: Wanted) -> Schema:
    """The schema with only these types, and only these roles where they are listed."""
    types = {event_type.name: event_type for event_type in schema.types}
    kept: dict[str, EventType] = {}
    for name, roles in wanted.items():
        if (found := same_name(name, types)) is None:
            raise ConfigurationError(f"--types: the schema {schema.name} has no type {name!r}; choose it with --schema")
        keys = None if roles is None else set(map(name_key, roles))
        listed = tuple(role for role in types[found].roles if keys is None or name_key(role.name) in keys)
        kept[found] = EventType(**dict(types[found]) | {"roles": listed})
    return Schema(**dict(schema) | {"types": tuple(kept[name] for name in types if name in kept)})


def keep_types(dataset: Dataset, wanted: Collection[str]) -> None:
    """Drop the events of other types."""
    kept = {name for name in type_names(dataset) if same_name(name, wanted)}
    if others := [name for name in type_names(dataset) if name not in kept]:
        dataset.notes.append(f"--types leaves out the labels of {first_few(others)}.")
    for passage in dataset.passages:
        passage.events = [label for label in passage.events if label.event_type in kept]


def check_coverage(dataset: Dataset, schema: Schema) -> None:
    """Refuse a schema that can match no label, before anything is paid for; note one that can match only some."""
    types = {event_type.name: event_type for event_type in schema.types}
    found = {name: types.get(same_name(name, types) or "") for name in type_names(dataset)}
    missing = [name for name, event_type in found.items() if event_type is None]
    if missing and len(missing) == len(found):
        raise ConfigurationError(
            f"{dataset.name}: the schema {schema.name} has none of its types ({first_few(missing)}); set --schema"
        )
    missing += sorted(
        {
            f"{event_type.name}.{role}"
            for passage in dataset.passages
            for label in passage.events
            if (event_type := found[label.event_type])
            for role, _ in label.arguments
            if event_type.role(role) is None
        }
    )
    if missing:
        dataset.notes.append(f"The schema {schema.name} lacks {first_few(missing)}; such labels count as missed.")


def type_names(dataset: Dataset) -> list[str]:
    return sorted({label.event_type for passage in dataset.passages for label in (*passage.events, *passage.unjudged)})


def _last(name: str) -> str:
    return name_key(_LEVEL.split(name)[-1])


def _is_names(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)


def first_few(names: list[str]) -> str:
    return ", ".join(names[:8]) + (f" and {len(names) - 8} more" if len(names) > 8 else "")


def role_lookup(schema: Schema | None, predictions: Iterable[Dataset] = ()) -> RoleLookup:
    """Finds a label's role in the schema or, failing that, tells its type from the values that were predicted."""
    names = [event_type.name for event_type in schema.types] if schema else []
    seen = {
        name_key(found.role): found.value
        for dataset in predictions
        for passage in dataset.passages
        for event in passage.events
        for found in event.values
    }

    def find(type_name: str, role_name: str) -> Role | None:
        event_type = schema.event_type(same_name(type_name, names) or type_name) if schema else None
        if event_type and (role := event_type.role(role_name)):
            return role
        match seen.get(name_key(role_name)):
            case bool():
                return Role(name=role_name, type="bool")
            case int() | float():
                return Role(name=role_name, type="float")
            case str(value) if not value[:4].isdigit():  # a resolved time begins with its year
                return Role(name=role_name, type="choice")
        return None

    return cache(find)
