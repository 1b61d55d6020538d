"""What a mention says about who, what and when, and how two such accounts compare on each."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

from ...schemas.event import Argument
from ...schemas.incident import Features, Incident, Name
from ...schemas.ontology import EventType, Role
from ...text.times import days_of
from ...text.windows import Range
from ...text.words import plain
from ..article import Article
from ..entities.names import describe, likeness, name_words, read_identifier
from .wording import MAX_TERMS, summed, term_of, terms_of, words_of

DAYS_APART = 7
OPENING = 1500
VOUCHED = 1000
T = TypeVar("T")

MAX_VALUES = 16
"""Kept for each role, so that comparing costs the same however many sources an incident has."""


def features_of(
    article: Article,
    incident: Incident,
    event_type: EventType,
    passages: Sequence[Range],
    happened: list[str],
    disclosed: list[str],
    reviewed: bool,
) -> Features:
    names: dict[str, list[tuple[Name, ...]]] = {}
    details: dict[str, list[str]] = {}
    for role in event_type.roles:
        found = [Name(name_words(named.name), "proper") for named in incident.entities if named.role == role.name]
        unnamed = [fact for fact in incident.facts.get(role.name, []) if not fact.entity and role.kind != "time"]
        found += filter(None, (_unnamed(fact, role) for fact in unnamed))
        if found and role.identifies:
            names[role.name] = [_most_telling(found)]
        elif found:
            details[role.name] = [" ".join(name.words) for name in found]
    ranges = [*passages[:8], *[(0, OPENING)] * (not incident.background)]
    headline = [] if incident.background else words_of(article.headline)
    words = headline + [word for place in ranges for word in words_of(article.text[slice(*place)])]
    spots = (spot for place in ranges for spot in article.names.within(*place))
    named_words = [word for spot in spots for word in article.names.at(spot).words]
    named_words += [word for named in incident.entities for word in name_words(named.name)]
    return Features(
        names=names,
        details=details,
        days=[(span[0].toordinal(), span[1].toordinal()) for value in happened if (span := days_of(value))],
        support={name.key: 1 for namings in names.values() for name in namings[0] if name.named},
        terms=terms_of([*words, *set(named_words).difference(words)], set(named_words), (), article.links.language),
        name_terms=list(dict.fromkeys(map(term_of, named_words)))[:80],
        headline_words=list(dict.fromkeys(headline)),
        times=dict.fromkeys(happened, 1),
        disclosures=dict.fromkeys(disclosed, 1),
        subjects={incident.subject: VOUCHED if reviewed else 1 if incident.background else 2}
        if incident.subject
        else {},
        recalled=incident.background,
        dated=article.published is not None,
        title_roles=[role.name for role in event_type.roles if role.identifies],
    )


def _unnamed(argument: Argument, role: Role) -> Name | None:
    if argument.value is not None:
        return Name((plain(f"{argument.value}{argument.currency or ''}")[:100],), "proper")
    if role.kind in ("amount", "count"):
        return None
    return read_identifier(argument.text) if role.kind == "identifier" else describe(argument.text)


def joined(one: Features, other: Features) -> Features:
    """Two mentions in one article."""
    return Features(
        names=_pooled(one.names, other.names),
        details=_pooled(one.details, other.details),
        days=_few(one.days + other.days)[:4],
        aliases=dict(list(_pooled(one.aliases, other.aliases).items())[:MAX_VALUES]),
    )


def added(one: Features, other: Features) -> Features:
    """Two reports, or two sums of reports."""
    terms = summed(one.terms, other.terms)
    name_terms = sorted(dict.fromkeys(one.name_terms + other.name_terms), key=lambda term: -terms.get(term, 0))
    totals = {
        "support": _counted(one.support, other.support),
        "terms": terms,
        "name_terms": name_terms[: 2 * MAX_TERMS],
        "headline_words": list(dict.fromkeys(one.headline_words + other.headline_words))[: 2 * MAX_TERMS],
        "times": _counted(one.times, other.times),
        "disclosures": _counted(one.disclosures, other.disclosures),
        "subjects": _counted(one.subjects, other.subjects),
        "reports": one.reports + other.reports,
        "recalled": one.recalled and other.recalled,
        "dated": one.dated or other.dated,
        "reviewed_words": one.reviewed_words | other.reviewed_words,
        "title_roles": one.title_roles or other.title_roles,
    }
    return joined(one, other).model_copy(update=totals)


def named(features: Features, role: str) -> list[Name]:
    """The fullest names in a role: with "Delta Dental" there, "Delta" adds nothing."""
    names = _few(name for naming in features.names.get(role, []) for name in naming if name.named)
    return [
        name
        for name in names
        if not any(len(other.words) > len(name.words) and set(name.words) < set(other.words) for other in names)
    ]


def descriptions(features: Features, role: str) -> set[str]:
    return {word for naming in features.names.get(role, []) for name in naming for word in name.words}


def compare_details(one: Features, other: Features, event_type: EventType) -> tuple[list[Role], list[Role]]:
    """The roles, other than the identifying ones, that agree and those that do not."""
    shared, disputed = [], []
    for role in event_type.roles:
        here, there = one.details.get(role.name, []), other.details.get(role.name, [])
        if any(_same_detail(ours, theirs) for ours in here for theirs in there):
            shared.append(role)
        elif here and there:
            disputed.append(role)
    return shared, disputed


def days_apart(one: Features, other: Features) -> int | None:
    """Zero if the times overlap; None unless both give one."""
    gaps = [max(0, ours[0] - theirs[1], theirs[0] - ours[1]) for ours in one.days for theirs in other.days]
    return min(gaps, default=None)


def _same_detail(one: str, other: str) -> bool:
    if likeness(tuple(one.split()), tuple(other.split())):
        return True
    short, long = sorted((one.rpartition(" ")[2], other.rpartition(" ")[2]), key=len)
    return len(short) > 3 and short.isalpha() and short != long and long.endswith(short)  # quake, earthquake


def _most_telling(names: list[Name]) -> tuple[Name, ...]:
    best = [name for name in names if name.named] or [name for name in names if name.form == "indefinite"] or names
    return tuple(sorted(set(best)))[:MAX_VALUES]


def _pooled(one: Mapping[str, list[T]], other: Mapping[str, list[T]]) -> dict[str, list[T]]:
    return {key: _few(one.get(key, []) + other.get(key, [])) for key in {**one, **other}}


def _counted(one: Mapping[str, int], other: Mapping[str, int]) -> dict[str, int]:
    return dict((Counter(one) + Counter(other)).most_common(2 * MAX_VALUES))


def _few(values: Iterable[T]) -> list[T]:
    return list(dict.fromkeys(values))[:MAX_VALUES]
