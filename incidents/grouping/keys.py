"""The keys under which an incident is filed, and by which a report finds the few that it may belong to."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from ...schemas.incident import Account
from ...schemas.value import digest
from .features import DAYS_APART, named
from .matching import NEWS_DAYS

Key = tuple[str, int]
"""A digest and a day number. A search for it finds the latest incidents filed under the digest up to that day."""

MAX_NAMES, MAX_TERMS = 6, 8
CANDIDATES = 8
"""Incidents that one report is compared with."""

_ANY_DAY = 0
_cached_digest = lru_cache(maxsize=8192)(digest)  # each is searched for, and then filed


def filed_under(account: Account) -> set[Key]:
    """Its names in their roles, and the weightiest words of the names around it."""
    incident, features = account.incident, account.features
    if incident.modality == "generic":
        return set()
    reported = incident.first_reported.toordinal()
    happened = [first for first, _ in features.days[:1] if reported - first > DAYS_APART]
    keys = {(_digest(account, "", term), reported) for term in _name_terms(account)}
    for role, name in _names(account):
        is_code = "-" in name and any(character.isdigit() for character in name)
        keys |= {
            (_digest(account, role, f"={name}"), day) for day in ([_ANY_DAY] if is_code else [reported, *happened])
        }
    return keys


def searches(account: Account, aliases: Mapping[str, Sequence[str]]) -> list[Key]:
    """`aliases` gives the keys of a name's other names."""
    incident = account.incident
    if incident.modality == "generic":
        return []
    reported = incident.first_reported.toordinal()
    recalled = [last for _, last in account.features.days[:1] if reported - last > NEWS_DAYS]
    names = [(role, other) for role, name in _names(account) for other in (name, *aliases.get(name, ())[:3])]
    keys = [(_digest(account, role, f"={name}"), day) for role, name in names for day in (reported, *recalled)]
    keys += [(_digest(account, "", term), reported) for term in _name_terms(account)]
    return [(key, day + NEWS_DAYS) for key, day in dict.fromkeys(keys)]


def shortlist(hits: Iterable[Sequence[int]]) -> list[int]:
    """The incidents that most searches found. A search counts for more the fewer it found."""
    votes: Counter[int] = Counter()
    for numbers in hits:
        for number in set(numbers):
            votes[number] += 1000 // len(numbers)
    return sorted(votes, key=lambda number: (-votes[number], -number))[:CANDIDATES]


def _names(account: Account) -> list[tuple[str, str]]:
    features = account.features
    names = [(role, name.key) for role in features.names for name in named(features, role)]
    return sorted(names, key=lambda pair: -features.support.get(pair[1], 1))[:MAX_NAMES]


def _name_terms(account: Account) -> list[str]:
    name_terms = set(account.features.name_terms)
    return [term for term in account.features.terms if term in name_terms][:MAX_TERMS]


def _digest(account: Account, role: str, word: str) -> str:
    incident = account.incident
    return _cached_digest(incident.profile, incident.event_type, incident.modality, role, word)
