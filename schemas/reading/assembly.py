"""Checks a draft, whatever it was written in, and makes it a schema."""

import math
import re
from collections.abc import Iterable
from typing import cast, get_args

import regex

from ..document import storable
from ..ontology import EventType, Role, RoleKind, Schema, name_key
from . import drafts
from .drafts import RoleDraft, SchemaDraft, TypeDraft, fault, quoted, suggestion
from .kinds import identifying, infer_kind
from .names import role_name, type_name

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_REPEAT = re.compile(r"\{\s*(\d+)")
_MAX_REPEATS = 100_000


def assemble(draft: SchemaDraft) -> Schema:
    for name, (value, where) in draft.extents.items():
        if value not in (allowed := get_args(Schema.model_fields[name].annotation)):
            raise fault(where, f"{name} is {quoted(value)}; use {' or '.join(allowed)}")
    _at_most(len(draft.types), drafts.MAX_TYPES, "event types", draft.where)
    _distinct(draft.types, "event type")
    inherited = {base for each in draft.types for base in each.bases}
    lineage = _Lineage(draft.types)
    types = [
        _event_type(each, lineage.roles(each))
        for each in draft.types
        if not (each.name in inherited if each.abstract is None else each.abstract)
    ]
    if not types:
        raise fault(draft.where, "it defines no event type; `eventwire schema show news` prints an example")
    _at_most(sum(len(each.model_dump_json()) for each in types), 4 * drafts.MAX_BYTES, "characters", draft.where)
    return Schema.model_validate(
        {
            "name": _text(draft.name, draft.where),
            "description": _text(draft.description, draft.where),
            **{name: value for name, (value, _) in draft.extents.items()},
            "types": types,
        }
    )


class _Lineage:
    """Each type's roles, with those that it inherits first."""

    def __init__(self, types: list[TypeDraft]) -> None:
        self._types = {each.name: each for each in types}
        self._roles: dict[str, list[RoleDraft]] = {}

    def roles(self, draft: TypeDraft, heirs: tuple[str, ...] = ()) -> list[RoleDraft]:
        if draft.name in heirs:
            raise fault(draft.where, f"{quoted(draft.name)} inherits from itself")
        _at_most(len(heirs), drafts.MAX_DEPTH, "levels of inheritance", draft.where)
        if draft.name not in self._roles:
            _distinct(draft.roles, "role")
            roles: list[RoleDraft] = []
            for base in reversed(draft.bases):
                if base in self._types:
                    roles += self.roles(self._types[base], (*heirs, draft.name))
            merged = list({_key(role.name): role for role in roles + draft.roles}.values())
            _at_most(len(merged), drafts.MAX_ROLES, "roles", draft.where)
            self._roles[draft.name] = merged
        return self._roles[draft.name]


def _event_type(draft: TypeDraft, role_drafts: list[RoleDraft]) -> EventType:
    roles = [_role(each) for each in role_drafts]
    if not any(each.identifies for each in role_drafts):
        open_roles = [role for role, each in zip(roles, role_drafts, strict=True) if each.identifies is None]
        chosen = identifying({role.name: role.kind for role in open_roles})
        roles = [role.model_copy(update={"identifies": role.name in chosen}) for role in roles]
    _at_most(max(len(draft.examples), len(draft.counter_examples)), drafts.MAX_EXAMPLES, "examples", draft.where)
    return EventType(
        name=type_name(draft.name, draft.where),
        description=_text(draft.description, draft.where),
        mention=_text(draft.mention, draft.where),
        parent=type_name(draft.bases[0], draft.where) if draft.bases else None,
        roles=tuple(roles),
        examples=_texts(draft.examples, draft.where),
        counter_examples=_texts(draft.counter_examples, draft.where),
    )


def _role(draft: RoleDraft) -> Role:
    name, description = role_name(draft.name, draft.where), _text(draft.description, draft.where)
    _at_most(len(draft.choices), drafts.MAX_CHOICES, "choices", draft.where)
    choices = _texts(draft.choices, draft.where)
    if draft.type == "choice" and not choices:
        raise fault(draft.where, f"role {name!r} is a choice with nothing to choose from; list its choices")
    if choices and draft.type != "choice":
        raise fault(draft.where, f"role {name!r} has choices, so its type cannot be {draft.type}; leave the type out")
    if draft.pattern is not None:
        _check_pattern(draft, draft.pattern)
    kinds = (*get_args(RoleKind), "none")
    if draft.kind is not None and draft.kind not in kinds:
        raise fault(draft.where, f"unknown kind {quoted(draft.kind)}; {suggestion(draft.kind, kinds)}")
    kind = draft.kind or infer_kind(name, draft.type, description)
    return Role(
        name=name,
        description=description,
        type=draft.type,
        choices=choices,
        many=draft.many,
        required=draft.required,
        pattern=draft.pattern,
        kind=None if kind == "none" else cast(RoleKind | None, kind),
        identifies=bool(draft.identifies),
    )


def _check_pattern(draft: RoleDraft, pattern: str) -> None:
    if draft.type != "text":
        raise fault(draft.where, f"role {quoted(draft.name)} is of type {draft.type}; only text can have a pattern")
    _at_most(len(pattern), drafts.MAX_PATTERN, "characters in a pattern", draft.where)
    if not pattern or storable(pattern) != pattern:
        raise fault(draft.where, f"the pattern {quoted(pattern)} can match no value; mend it or leave it out")
    try:
        # `regex` unrolls counted repeats when it compiles, so nested ones can take all memory.
        if _unrolled(pattern) > _MAX_REPEATS:
            raise fault(draft.where, f"the pattern repeats more than {_MAX_REPEATS:,} times; use + or *")
        regex.compile(pattern)
    except (regex.error, RecursionError, ValueError, KeyError, OverflowError) as error:
        raise fault(draft.where, f"the pattern {quoted(pattern)} is not a regular expression: {error}") from None


def _unrolled(pattern: str) -> int:
    """An upper bound: only a group's repeat can multiply another."""
    repeats = [(int(found[1]), pattern[: found.start()].rstrip()) for found in _REPEAT.finditer(pattern)]
    verbose = "#" in pattern
    nested = [max(count, 1) for count, before in repeats if verbose or before.endswith(")")]
    plain = [count for count, before in repeats if not (verbose or before.endswith(")"))]
    return math.prod(nested) * max(1, sum(plain))


def _key(name: str) -> str:
    return name_key(name) or name


def _distinct(parts: Iterable[RoleDraft | TypeDraft], what: str) -> None:
    seen: dict[str, RoleDraft | TypeDraft] = {}
    for part in parts:
        first = seen.setdefault(_key(type_name(part.name, part.where)), part)
        if first is not part:
            cause = f"the {what} {quoted(part.name)} repeats {quoted(first.name)} ({first.where}); rename one"
            raise fault(part.where, cause)


def _texts(texts: list[str], where: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, (_text(text, where) for text in texts))))


def _text(text: str, where: str) -> str:
    """One line of printable text, so that layout and line ends never make a schema new work."""
    text = " ".join(_CONTROL.sub(" ", storable(text)).split())
    _at_most(len(text), drafts.MAX_TEXT, "characters in one definition or example", where)
    return text


def _at_most(count: int, limit: int, what: str, where: str) -> None:
    if count > limit:
        raise fault(where, f"{count:,} {what}, and the limit is {limit:,}; shorten or split the schema")
