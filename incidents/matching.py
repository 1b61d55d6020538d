"""Whether an article's account is of a known incident, and the keys by which such incidents are found."""

from typing import Literal

from ..schemas.incident import Account, Features
from ..schemas.ontology import EventType, Role
from ..schemas.value import digest
from .features import compare_details, days_apart, named, names_differ
from .grouping import DAYS_APART
from .names import likeness

NEWS_DAYS = 30
"""How long after the first report a party's name alone still points to the same incident."""
BRIEF_DAYS = 3
"""The same for a place, a product or a shortened name, which many happenings share."""
OLD_DAYS = 180
"""A happening this long before its article is likely background to some other story."""
MAX_KEYS = 6
ANY_DAY = 0


def keys_of(account: Account, event_type: EventType) -> list[tuple[str, int]]:
    """Keys with the day that each is filed under. A candidate shares a key, filed within `NEWS_DAYS`."""
    incident, features = account.incident, account.features
    if incident.modality == "generic":
        return []
    reported = incident.first_reported.toordinal()
    dated = [first for first, last in features.days[:1] if last - first <= 31 and abs(first - reported) > DAYS_APART]
    keys: dict[tuple[str, str], list[int]] = {}
    for role in sorted(event_type.roles, key=lambda role: (role.kind != "identifier", role.kind != "party")):
        for name in named(features, role.name):
            days = [ANY_DAY] if role.kind == "identifier" else [reported, *dated]
            # The first word finds "Northwind" for "Northwind Traders"; the whole name is not lost among its namesakes.
            keys |= {(role.name, "=" + "".join(name.words)): days}
            keys |= {} if role.kind == "identifier" else {(role.name, name.words[0]): days}
    scope = (incident.profile, incident.event_type, incident.modality)
    return [(digest(*scope, *key), day) for key, days in list(keys.items())[:MAX_KEYS] for day in days]


def contradicts(known: Account, new: Account, event_type: EventType) -> bool:
    """Whether the two cannot be one incident, whatever else they share."""
    ours, theirs = known.incident, new.incident
    if (ours.profile, ours.event_type, ours.modality) != (theirs.profile, theirs.event_type, theirs.modality):
        return True
    return names_differ(known.features, new.features, event_type)


def match(known: Account, new: Account, event_type: EventType) -> int:
    """The weight of evidence that two accounts are of one incident. Zero means that they stay apart."""
    if contradicts(known, new, event_type) or new.incident.modality == "generic":
        return 0
    ours, theirs = known.features, new.features
    verdicts = [(role.kind, _compare(ours, theirs, role)) for role in event_type.roles if role.identifies]
    agreed = sum(verdict in ("same", "alike") for _, verdict in verdicts)
    shared, disputed = compare_details(ours, theirs, event_type)
    gap = days_apart(ours, theirs)
    precise = gap == 0 and all(any(last - first <= 31 for first, last in each.days) for each in (ours, theirs))
    evidence = agreed - 1 + len(shared) + precise
    if ("identifier", "same") in verdicts:
        return 100 + evidence
    if not agreed or any(verdict == "different" for _, verdict in verdicts):
        return 0
    if _too_early(known, new) or _too_early(new, known):
        return 0
    waited = abs(known.incident.first_reported.toordinal() - new.incident.first_reported.toordinal())
    if ("party", "same") in verdicts and ("party", "one-sided") not in verdicts:
        background = gap is None and (_is_old(known) or _is_old(new)) and not evidence
        timely = (gap or 0) <= DAYS_APART and (waited <= NEWS_DAYS or precise)
        return 10 + evidence if timely and not background else 0
    same_day = any(days in theirs.days for days in ours.days if days[0] == days[1])
    weight = evidence - precise + same_day - 2 * len(disputed)
    return max(0, weight) if not gap and waited <= (NEWS_DAYS if same_day else BRIEF_DAYS) else 0


def _compare(ours: Features, theirs: Features, role: Role) -> Literal["same", "alike", "different", "one-sided"] | None:
    here, there = named(ours, role.name), named(theirs, role.name)
    if here and there:
        pairs = [(likeness(one.words, other.words), one.form, other.form) for one in here for other in there]
        if any(kind == "same" and "proper" in forms for kind, *forms in pairs):
            return "same"
        # "Bank of America" holds the word "America" and is someone else.
        alike = any(kind and (kind != "part" or role.kind != "party") for kind, *_ in pairs)
        return "alike" if alike else "different"
    words, others = _descriptions(ours, role.name), _descriptions(theirs, role.name)
    if role.kind != "party" and words and others:
        return "different" if words.isdisjoint(others) else "alike"  # toasters and kettles
    return "one-sided" if here or there else None


def _descriptions(features: Features, role: str) -> set[str]:
    return {word for naming in features.names.get(role, []) for name in naming for word in name.words}


def _too_early(account: Account, other: Account) -> bool:
    """Whether one was reported as a fact before the other had happened."""
    starts = [first for first, _ in other.features.days]
    reported = account.incident.first_reported.toordinal()
    return account.incident.modality == "actual" and bool(starts) and reported + 1 < min(starts)


def _is_old(account: Account) -> bool:
    ends = [last for _, last in account.features.days]
    return bool(ends) and account.incident.first_reported.toordinal() - max(ends) > OLD_DAYS
