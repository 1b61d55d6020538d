"""Which roles hold names, and of what, where the schema does not say."""

import re
from functools import lru_cache

from ...schemas.entity import EntityKind
from ...schemas.ontology import EventType, Role

_KINDS_BY_WORD: dict[EntityKind, str] = {
    "cve": "cve",
    "malware": "malware ransomware",
    "person": "person suspect winner appointee player individual patient author candidate successor",
    "product": "product software device drug system platform app application vehicle vessel ship aircraft tool",
    "organization": "company organization organisation firm agency regulator authority manufacturer maker vendor court "
    "employer supplier operator team club airline bank",
}
_KIND_OF_WORD = {word: kind for kind, words in _KINDS_BY_WORD.items() for word in words.split()}
_NAMING_WORDS = frozenset(["entity", "name", "brand", "group", "actor", "target", "facility"])


@lru_cache(maxsize=4096)
def suggested_kind(role: Role) -> EntityKind | None:
    """What a name in this role is, unless the article says otherwise."""
    if role.entity:
        return None if role.entity == "none" else role.entity
    if role.kind == "place":
        return "place"
    head = _head(role)
    if head == "tool" and re.search("malware|ransomware", role.description):
        return "malware"
    return _KIND_OF_WORD.get(head)


@lru_cache(maxsize=4096)
def holds_names(role: Role) -> bool:
    """In other roles, a name counts only if the article says what kind of thing it is."""
    if role.entity:
        return role.entity != "none"
    if role.kind == "identifier":
        return role.identifies
    return (
        role.kind in ("party", "place") or role.identifies or bool(suggested_kind(role)) or _head(role) in _NAMING_WORDS
    )


def is_coded(event_type: EventType) -> bool:
    """Whether a code such as a CVE tells this type's happenings apart."""
    return any(role.identifies and role.kind == "identifier" for role in event_type.roles)


@lru_cache(maxsize=1024)
def deciding_roles(event_type: EventType) -> tuple[Role, ...]:
    """Those in which another name means another happening.

    One flood reaches many places, one flaw many products, and what happens in a place has many targets there.
    """
    identifying = [role for role in event_type.roles if role.identifies and role.kind != "place"]
    leading = leading_role(event_type)
    if is_coded(event_type):
        return tuple(role for role in identifying if role.kind)
    if leading and leading.kind == "place":
        return tuple(role for role in identifying if role.kind or suggested_kind(role))
    return tuple(identifying)


@lru_cache(maxsize=1024)
def sides_of(event_type: EventType) -> tuple[Role, ...]:
    """The identifying parties that could be mistaken for each other, as a buyer and the firm that it buys."""
    parties = [role for role in event_type.roles if role.identifies and role.kind == "party"]
    kinds = {suggested_kind(role) for role in parties} - {None}
    return tuple(parties) if len(parties) > 1 and len(kinds) < 2 else ()


def leading_role(event_type: EventType) -> Role | None:
    """The role that says whom or what a happening is about. Not cached: callers compare it by identity."""
    identifying = [role for role in event_type.roles if role.identifies and role.kind != "identifier"]
    party = next((role for role in event_type.roles if role.kind == "party"), None)
    return min(identifying, key=lambda role: (role.kind != "party", role.kind != "place"), default=party)


def _head(role: Role) -> str:
    words: list[str] = re.findall(r"[A-Z]?[a-z]+|[A-Z]+", role.name) or [""]
    return (words[-2] if words[-1] == "name" and words[1:] else words[-1]).lower().removesuffix("s")
