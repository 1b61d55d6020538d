"""What a mention says about who, what and when, and whether two mentions can be one happening."""

from collections.abc import Iterable
from typing import TypeVar

from ..schemas.event import Argument, Event
from ..schemas.incident import Features, Name
from ..schemas.ontology import EventType, Role
from ..text.times import days_of
from ..text.words import plain
from .names import likeness, read_identifier, read_name

T = TypeVar("T")

MAX_VALUES = 16
"""Kept for each role, so that comparing costs the same however many sources an incident has."""


def features_of(event: Event, event_type: EventType, cased: bool) -> Features:
    names: dict[str, list[tuple[Name, ...]]] = {}
    details: dict[str, list[str]] = {}
    days: list[tuple[int, int]] = []
    for role in event_type.roles:
        arguments = event.arguments.get(role.name, [])[:MAX_VALUES]
        if role.kind == "time":
            spans = [days_of(each.value) for each in arguments if isinstance(each.value, str)]
            days += [(span[0].toordinal(), span[1].toordinal()) for span in spans if span]
        found = [name for argument in arguments if (name := _name_of(argument, role, cased))]
        if found and role.identifies:
            names[role.name] = [_most_telling(found)]
        elif found and role.kind != "time":
            details[role.name] = [" ".join(name.words) for name in found]
    return Features(names=names, details=details, days=days)


def _name_of(argument: Argument, role: Role, cased: bool) -> Name | None:
    if argument.value is not None:
        return Name((plain(f"{argument.value}{argument.currency or ''}")[:100],), "proper")
    if role.kind in ("time", "amount", "count"):
        return None
    return read_identifier(argument.text) if role.kind == "identifier" else read_name(argument.text, cased)


def joined(one: Features, other: Features) -> Features:
    return Features(
        names={role: _few(one.names.get(role, []) + other.names.get(role, [])) for role in one.names | other.names},
        details={
            role: _few(one.details.get(role, []) + other.details.get(role, [])) for role in one.details | other.details
        },
        days=_few(one.days + other.days)[:4],
    )


def named(features: Features, role: str) -> list[Name]:
    """The fullest names in a role: with "Delta Dental" there, "Delta" adds nothing."""
    names = _few(name for naming in features.names.get(role, []) for name in naming if name.named)
    return [
        name
        for name in names
        if not any(len(other.words) > len(name.words) and set(name.words) < set(other.words) for other in names)
    ]


def names_differ(one: Features, other: Features, event_type: EventType) -> bool:
    """Every mention is held against every other, so that "Acme and Globex" never joins Acme to Globex."""
    return any(
        _differ(ours, theirs, role, one.names[role.name] + other.names[role.name])
        for role in event_type.roles
        if not yields_to_code(role, event_type)
        for ours in one.names.get(role.name, [])
        for theirs in other.names.get(role.name, [])
    )


def yields_to_code(role: Role, event_type: EventType) -> bool:
    """Where a code tells happenings apart, one of them may touch many things, as one flaw does many products."""
    return role.kind is None and is_coded(event_type)


def is_coded(event_type: EventType) -> bool:
    return any(role.identifies and role.kind == "identifier" for role in event_type.roles)


def compare_details(one: Features, other: Features, event_type: EventType) -> tuple[list[Role], list[Role]]:
    """The roles that agree and those that do not. Sources differ on figures all the time, so that is no dispute."""
    shared, disputed = [], []
    for role in event_type.roles:
        here, there = one.details.get(role.name, []), other.details.get(role.name, [])
        if any(likeness(tuple(ours.split()), tuple(theirs.split())) for ours in here for theirs in there):
            shared.append(role)
        elif here and there and role.kind not in ("amount", "count"):
            disputed.append(role)
    return shared, disputed


def days_apart(one: Features, other: Features) -> int | None:
    """Zero if the times overlap; None unless both give one."""
    gaps = [max(0, a[0] - b[1], b[0] - a[1]) for a in one.days for b in other.days]
    return min(gaps, default=None)


def _differ(ours: tuple[Name, ...], theirs: tuple[Name, ...], role: Role, namings: list[tuple[Name, ...]]) -> bool:
    if ours[0].named and theirs[0].named:
        fewer, more = sorted((ours, theirs), key=len)
        matched = [any(_one_thing(name.words, each.words, namings) for each in more) for name in fewer]
        return not (all(matched) if role.kind == "party" else any(matched))
    if ours[0].form == theirs[0].form == "indefinite":
        return not any(likeness(name.words, each.words) for name in ours for each in theirs)
    return False


def _one_thing(one: tuple[str, ...], other: tuple[str, ...], namings: list[tuple[Name, ...]]) -> bool:
    """Also true of "EWB" and "Eastmoor Water", if "Eastmoor Water Board" is among the namings."""
    fuller = (name.words for naming in namings for name in naming if len(name.words) > max(len(one), len(other)))
    return bool(likeness(one, other)) or any(likeness(one, full) == likeness(other, full) == "short" for full in fuller)


def _most_telling(names: list[Name]) -> tuple[Name, ...]:
    best = [name for name in names if name.named] or [name for name in names if name.form == "indefinite"] or names
    return tuple(sorted(set(best)))


def _few(values: Iterable[T]) -> list[T]:
    return list(dict.fromkeys(values))[:MAX_VALUES]
