"""Checks a spec, whatever it was written in, and makes it a schema."""

import math
import re
from collections.abc import Iterable
from typing import cast, get_args

import regex

from ..document import storable
from ..entity import ENTITY_OPTIONS, EntityKind
from ..ontology import EventType, Role, RoleKind, Schema, name_key
from . import limits
from .kinds import identifying, infer_kind
from .messages import error_at, quoted, suggestion
from .names import role_name, type_name
from .specs import RoleSpec, SchemaSpec, TypeSpec

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_REPEAT = re.compile(r"\{\s*(\d+)")
_MAX_REPEATS = 100_000


def assemble(spec: SchemaSpec) -> Schema:
    for name, (value, where) in spec.extents.items():
        if value not in (allowed := get_args(Schema.model_fields[name].annotation)):
            raise error_at(where, f"{name} is {quoted(value)}; use {' or '.join(allowed)}")
    _at_most(len(spec.types), limits.MAX_TYPES, "event types", spec.where)
    _distinct(spec.types, "event type")
    inherited = {base for type_spec in spec.types for base in type_spec.bases if base not in type_spec.imported_bases}
    inheritance = _Inheritance(spec.types)
    types = [
        _event_type(type_spec, inheritance.roles(type_spec))
        for type_spec in spec.types
        if not (type_spec.name in inherited if type_spec.abstract is None else type_spec.abstract)
    ]
    if not types:
        raise error_at(spec.where, "it defines no event type; `eventwire schema show news` prints an example")
    _at_most(
        sum(len(event_type.model_dump_json()) for event_type in types), 4 * limits.MAX_BYTES, "characters", spec.where
    )
    return Schema.model_validate(
        {
            "name": _text(spec.name, spec.where),
            "description": _text(spec.description, spec.where),
            **{name: value for name, (value, _) in spec.extents.items()},
            "types": types,
        }
    )


class _Inheritance:
    """Each type's roles, with those that it inherits first."""

    def __init__(self, types: list[TypeSpec]) -> None:
        self._types = {spec.name: spec for spec in types}
        self._roles: dict[int, list[RoleSpec]] = {}  # by identity: types of two files may share a name

    def roles(self, spec: TypeSpec, subtypes: tuple[int, ...] = ()) -> list[RoleSpec]:
        if id(spec) in subtypes:
            raise error_at(spec.where, f"{quoted(spec.name)} inherits from itself")
        _at_most(len(subtypes), limits.MAX_DEPTH, "levels of inheritance", spec.where)
        if id(spec) not in self._roles:
            _distinct(spec.roles, "role")
            roles: list[RoleSpec] = []
            for name in reversed(spec.bases):
                if base := spec.imported_bases.get(name) or self._types.get(name):
                    roles += self.roles(base, (*subtypes, id(spec)))
            merged = list({_key(role.name): role for role in roles + spec.roles}.values())
            _at_most(len(merged), limits.MAX_ROLES, "roles", spec.where)
            self._roles[id(spec)] = merged
        return self._roles[id(spec)]


def _event_type(spec: TypeSpec, role_specs: list[RoleSpec]) -> EventType:
    roles = [_role(role) for role in role_specs]
    if not any(role.identifies for role in role_specs):
        open_roles = [role for role, written in zip(roles, role_specs, strict=True) if written.identifies is None]
        chosen = identifying({role.name: role.kind for role in open_roles})
        roles = [role.model_copy(update={"identifies": role.name in chosen}) for role in roles]
    _at_most(max(len(spec.examples), len(spec.counter_examples)), limits.MAX_EXAMPLES, "examples", spec.where)
    return EventType(
        name=type_name(spec.name, spec.where),
        description=_text(spec.description, spec.where),
        mention=_text(spec.mention, spec.where),
        parent=type_name(spec.bases[0], spec.where) if spec.bases else None,
        roles=tuple(roles),
        examples=_texts(spec.examples, spec.where),
        counter_examples=_texts(spec.counter_examples, spec.where),
    )


def _role(spec: RoleSpec) -> Role:
    name, description = role_name(spec.name, spec.where), _text(spec.description, spec.where)
    _at_most(len(spec.choices), limits.MAX_CHOICES, "choices", spec.where)
    choices = _texts(spec.choices, spec.where)
    if spec.type == "choice" and not choices:
        raise error_at(spec.where, f"role {name!r} is a choice with nothing to choose from; list its choices")
    if choices and spec.type != "choice":
        raise error_at(spec.where, f"role {name!r} has choices, so its type cannot be {spec.type}; leave the type out")
    if spec.pattern is not None:
        _check_pattern(spec, spec.pattern)
    kinds = (*get_args(RoleKind), "none")
    if spec.kind is not None and spec.kind not in kinds:
        raise error_at(spec.where, f"unknown kind {quoted(spec.kind)}; {suggestion(spec.kind, kinds)}")
    if spec.entity is not None and spec.entity not in ENTITY_OPTIONS:
        raise error_at(spec.where, f"unknown entity {quoted(spec.entity)}; {suggestion(spec.entity, ENTITY_OPTIONS)}")
    kind = spec.kind or infer_kind(name, spec.type, description)
    return Role(
        name=name,
        description=description,
        type=spec.type,
        choices=choices,
        many=spec.many,
        required=spec.required,
        pattern=spec.pattern,
        kind=None if kind == "none" else cast(RoleKind | None, kind),
        identifies=bool(spec.identifies),
        entity=cast(EntityKind | None, spec.entity),
    )


def _check_pattern(spec: RoleSpec, pattern: str) -> None:
    if spec.type != "text":
        raise error_at(spec.where, f"role {quoted(spec.name)} is of type {spec.type}; only text can have a pattern")
    _at_most(len(pattern), limits.MAX_PATTERN, "characters in a pattern", spec.where)
    if not pattern or storable(pattern) != pattern:
        raise error_at(spec.where, f"the pattern {quoted(pattern)} can match no value; mend it or leave it out")
    try:
        # `regex` unrolls counted repeats when it compiles, so nested ones can take all memory.
        if _unrolled(pattern) > _MAX_REPEATS:
            raise error_at(spec.where, f"the pattern repeats more than {_MAX_REPEATS:,} times; use + or *")
        regex.compile(pattern)
    except (regex.error, RecursionError, ValueError, KeyError, OverflowError) as error:
        raise error_at(spec.where, f"the pattern {quoted(pattern)} is not a regular expression: {error}") from None


def _unrolled(pattern: str) -> int:
    """An upper bound: only a group's repeat can multiply another."""
    repeats = [(int(found[1]), pattern[: found.start()].rstrip()) for found in _REPEAT.finditer(pattern)]
    verbose = "#" in pattern
    nested = [max(count, 1) for count, before in repeats if verbose or before.endswith(")")]
    plain = [count for count, before in repeats if not (verbose or before.endswith(")"))]
    return math.prod(nested) * max(1, sum(plain))


def _key(name: str) -> str:
    return name_key(name) or name


def _distinct(parts: Iterable[RoleSpec | TypeSpec], what: str) -> None:
    seen: dict[str, RoleSpec | TypeSpec] = {}
    for part in parts:
        first = seen.setdefault(_key(type_name(part.name, part.where)), part)
        if first is not part:
            cause = f"the {what} {quoted(part.name)} repeats {quoted(first.name)} ({first.where}); rename one"
            raise error_at(part.where, cause)


def _texts(texts: list[str], where: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, (_text(text, where) for text in texts))))


def _text(text: str, where: str) -> str:
    """One line of printable text, so that layout and line ends never make a schema new work."""
    text = " ".join(_CONTROL.sub(" ", storable(text)).split())
    _at_most(len(text), limits.MAX_TEXT, "characters in one definition or example", where)
    return text


def _at_most(count: int, limit: int, what: str, where: str) -> None:
    if count > limit:
        raise error_at(where, f"{count:,} {what}, and the limit is {limit:,}; shorten or split the schema")
