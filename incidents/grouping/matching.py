"""How strongly two accounts, each of one report or of many, seem to be of one happening.

Evidence is counted in points, and `ENOUGH` of them make a match. No one shared or differing value decides, except
a code such as a CVE, or a party of whom the other side has never heard.
"""

import math
import re
from itertools import islice
from typing import Literal

from ...schemas.entity import entity_id
from ...schemas.incident import Account, Features, Name
from ...schemas.ontology import EventType, Role
from ..entities.names import initials, likeness
from ..entities.roles import deciding_roles, suggested_kind
from .features import DAYS_APART, compare_details, days_apart, descriptions, named
from .wording import UNIT, term_of

ENOUGH = 10.0
MORE_TO_JOIN = 5.0
NEWS_DAYS = 30
"""How long a party's name alone still points to the same incident."""
BRIEF_DAYS = 3
"""The same for a place or a product, which many happenings share."""
OLD_DAYS = 60
"""A happening this long before its article is background to some other story."""

WORDING = 40.0
"""Points for identical wording. Reports of one happening typically share a third."""

STRANGERS = 6.0
"""Points lost when neither side mentions the names that the other dwells on, and again if not even the chief one."""
PARTY = 6.5
"""Further points when every party that identifies them is the same."""

Verdict = Literal["same", "alike", "entangled", "different", "one-sided"]

_FOR_SHARED: dict[str | None, float] = {"amount": 3.0, "count": 3.0, "identifier": 3.0, "party": 1.5, "place": 1.0}
_CERTAIN = 100.0
_MONEY = re.compile(r"(\d+(?:\.\d+)?)(?:usd|eur|gbp|chf|cad|aud)")
"""A sum in one of the currencies that are worth about the same."""


def match(known: Account, new: Account, event_type: EventType) -> float:
    """The points for their being one incident; zero if they cannot be."""
    if contradicts(known, new, event_type) or new.incident.modality == "generic":
        return 0.0
    ours, theirs = known.features, new.features
    verdicts = {role: _compare(ours, theirs, role) for role in event_type.roles if role.identifies}
    wording, shares_a_name = likeness_of_wording(ours, theirs)
    if any(role.kind == "identifier" and verdict == "same" for role, verdict in verdicts.items()):
        return _CERTAIN + WORDING * wording
    agreed = [role for role, verdict in verdicts.items() if verdict in ("same", "alike")]
    if not (agreed or shares_a_name) or _too_early(known, new) or _too_early(new, known):
        return 0.0
    if any(verdict == "different" and _both_dwell_on_it(ours, theirs, role) for role, verdict in verdicts.items()):
        return 0.0  # news agencies report two earthquakes in the same words
    parties = [verdict for role, verdict in verdicts.items() if role.kind == "party"]
    by_party = "same" in parties and not {"one-sided", "entangled"}.intersection(parties)
    fullness = min(_fullness(ours), _fullness(theirs))
    points = WORDING * wording * (0.4 + 0.6 * fullness)  # one-line reports are little more than their arguments
    points -= STRANGERS * fullness * min(_unknown_share(ours, theirs), _unknown_share(theirs, ours))
    if not by_party and _unknown_share(ours, theirs, 1) and _unknown_share(theirs, ours, 1):
        points -= STRANGERS * fullness
    points += _for_names(verdicts, fullness) + _for_details(
        ours, theirs, event_type, 1.0 if by_party else 5 - 4.5 * fullness
    )
    if by_party:
        # Without dates, a party may have had any number of such happenings, and full reports must show which.
        points += PARTY if ours.dated and theirs.dated else PARTY * (1 - fullness)
    return max(0.0, points + _for_times(known, new, by_party))


def are_one(one: Account, other: Account, event_type: EventType) -> bool:
    """For two incidents that a report has matched. Joining them takes more than either match did."""
    needed = ENOUGH + MORE_TO_JOIN * min(_fullness(one.features), _fullness(other.features))
    return not contradicts(one, other, event_type, strictly=True) and match(one, other, event_type) >= needed


def contradicts(known: Account, new: Account, event_type: EventType, strictly: bool = False) -> bool:
    """Whether the two cannot be one incident, whatever else they share. `strictly`, any other party counts."""
    if len({(side.incident.profile, side.incident.event_type, side.incident.modality) for side in (known, new)}) > 1:
        return True
    ours, theirs = known.features, new.features
    deciding = deciding_roles(event_type)
    against = ("different", "entangled") if strictly else ("different",)
    if any(_compare(ours, theirs, role) in against and named(ours, role.name) for role in deciding):
        return True
    parties = [role for role in deciding if role.kind == "party"]
    return any(_swapped(ours, theirs, one, other) for one in parties for other in parties if one is not other)


def likeness_of_wording(ours: Features, theirs: Features) -> tuple[float, bool]:
    """From 0 to 1, how alike their reports are on average; and whether a name is among the words that they share."""
    shared = ours.terms.keys() & theirs.terms.keys()
    product = sum(ours.terms[term] * theirs.terms[term] for term in shared)
    names = shared.intersection(ours.name_terms, theirs.name_terms)
    return product / (_length(ours) * _length(theirs)), bool(names)


def _length(features: Features) -> float:
    """Between the length of the summed vector, by which a large incident draws in all, and the number of reports."""
    length = math.sqrt(sum(weight * weight for weight in features.terms.values()))
    return max(UNIT, math.sqrt(length * UNIT * features.reports))


def _fullness(features: Features) -> float:
    """From 0 for a sentence or two, to 1 for an article."""
    return min(1.0, max(0, len(features.terms) - 10) / 20)


def _unknown_share(features: Features, other: Features, count: int = 3) -> float:
    """How much of the weight of its leading names the other side lacks."""
    names = set(features.name_terms)
    leading = list(islice(((term, weight) for term, weight in features.terms.items() if term in names), count))
    unknown = sum(weight**2 for term, weight in leading if term not in other.terms and term not in other.name_terms)
    return unknown / max(1, sum(weight**2 for _, weight in leading))


def _both_dwell_on_it(ours: Features, theirs: Features, role: Role) -> bool:
    """Whether each side's name in a role is among its weightiest words, and so is no stray value."""
    return all(
        (names := _leading(side, role)) and _weight(side, names) >= 0.75 * max(side.terms.values(), default=1)
        for side in (ours, theirs)
    )


def _for_names(verdicts: dict[Role, Verdict | None], fullness: float) -> float:
    """Full reports of one happening often give different places, and their wording tells more."""
    points = 0.0
    for role, verdict in verdicts.items():
        if role.kind == "party":
            points += {"same": 3.5, "alike": 3.5 - 1.5 * fullness, "entangled": -4}.get(verdict or "", 0)
        else:
            points += {"same": 3, "alike": 2, "entangled": -1, "different": -5 + 3 * fullness}.get(verdict or "", 0)
    return points


def _for_details(ours: Features, theirs: Features, event_type: EventType, for_other_words: float) -> float:
    """`for_other_words` is what a role costs that the two describe differently."""
    shared, disputed = compare_details(ours, theirs, event_type)
    points = sum(_FOR_SHARED.get(role.kind, 0.5) for role in shared)
    for role in disputed:
        here, there = ours.details[role.name], theirs.details[role.name]
        if role.kind == "amount":
            points -= 5 * _far_apart(here, there)
        elif _mentions(ours, there) and _mentions(theirs, here):
            continue  # each gives what the other tells in passing
        elif role.kind == "party":
            points -= 2.5
        elif role.kind != "count":  # a toll rises from one report to the next
            points -= for_other_words
    return min(points, 6.0)


def _for_times(known: Account, new: Account, by_party: bool) -> float:
    ours, theirs = known.features, new.features
    gap = days_apart(ours, theirs)
    same_day = any(days in theirs.days for days in ours.days if days[0] == days[1])
    same_month = gap == 0 and all(any(last - first <= 31 for first, last in side.days) for side in (ours, theirs))
    if gap and gap > DAYS_APART:
        return -20.0 if gap > 300 else -10.0
    if gap and not by_party:
        return -3.0
    if same_day or (same_month and by_party):
        return 4.0 if same_day else 2.0
    old = [_is_old(account) for account in (known, new)]
    if gap == 0 and any(old):
        return 0.0  # recalled, and dated alike
    earlier, later = sorted((known, new), key=lambda account: account.incident.first_reported)
    if earlier.features.days == [] and _is_old(later) and _reported_within(earlier, later.features):
        return 0.0
    waited = max(0, (later.incident.first_reported - earlier.incident.last_reported).days)
    patience, cost = (NEWS_DAYS, PARTY) if by_party else (BRIEF_DAYS, 3.0)
    late = 0.0 if waited <= patience else cost + 4 * math.log2(waited / patience)
    return -late - 4 * (old[0] != old[1])


def _compare(ours: Features, theirs: Features, role: Role) -> Verdict | None:
    """`entangled`: the names differ, but each side mentions the other's, or one makes little of its own."""
    here, there = _leading(ours, role), _leading(theirs, role)
    if not (here and there):
        words, others = descriptions(ours, role.name), descriptions(theirs, role.name)
        if role.kind is None and words and others and not (here or there):
            return "different" if words.isdisjoint(others) else "alike"  # toasters and kettles
        return "one-sided" if here or there else None
    pairs = [(_likeness(one, other, ours, theirs), one.form, other.form) for one in here for other in there]
    if same := sum(kind == "same" and "proper" in forms for kind, *forms in pairs):
        is_one_of_a_list = role.kind == "party" and 2 * same < max(len(here), len(there))
        return "alike" if is_one_of_a_list else "same"
    if role.kind == "identifier":
        return "same" if set(named(ours, role.name)) & set(named(theirs, role.name)) else "different"
    # "Bank of America" holds the word "America" and is someone else.
    if any(kind and (kind != "part" or role.kind != "party" or _is_surname(here, there)) for kind, *_ in pairs):
        return "alike"
    if suggested_kind(role) == "person" and _may_be_familiar_form(here, there):
        return "alike"
    heard = [_has_heard_of(ours, there), _has_heard_of(theirs, here)]
    if (heard[1] and _is_inferred(ours, here)) or (heard[0] and _is_inferred(theirs, there)):
        return "one-sided"  # the article's subject is only a guess at who has the role
    if all(heard) or (any(heard) and role.kind == "place"):
        return "entangled"
    dwells_on_both = (heard[0] and 2 * _weight(ours, there) > _weight(ours, here)) or (
        heard[1] and 2 * _weight(theirs, here) > _weight(theirs, there)
    )
    return "entangled" if dwells_on_both or _is_stray(ours, here) or _is_stray(theirs, there) else "different"


def _is_stray(features: Features, names: list[Name]) -> bool:
    """Whether a full report barely touches on the name that its events give."""
    return _fullness(features) == 1 and _weight(features, names) < 0.4 * max(features.terms.values())


def _is_inferred(features: Features, names: list[Name]) -> bool:
    """Whether no event gave these names. An account of an older release has no terms, and no such names."""
    return bool(features.terms) and not any(name.key in features.support for name in names)


def _weight(features: Features, names: list[Name]) -> int:
    """How much the reports dwell on a name."""
    return max(features.terms.get(term_of(word), 0) for name in names for word in name.words)


def _leading(features: Features, role: Role) -> list[Name]:
    """The names that most reports give. One report's stray name neither draws others in nor keeps them out."""
    names = named(features, role.name)
    most = max((features.support.get(name.key, 0) for name in names), default=0)
    return [name for name in names if not most or 2 * features.support.get(name.key, 0) > most]


def _likeness(one: Name, other: Name, ours: Features, theirs: Features) -> str | None:
    here, there = ours.aliases.get(one.key), theirs.aliases.get(other.key)
    if (here and entity_id(other.key) in here) or (there and entity_id(one.key) in there):
        return "same"
    return likeness(one.words, other.words)


def _is_surname(here: list[Name], there: list[Name]) -> bool:
    """One name is the other without a middle name."""
    ends = [{(name.words[0], name.words[-1]) for name in names if len(name.words) > 1} for names in (here, there)]
    return bool(ends[0] & ends[1])


def _may_be_familiar_form(here: list[Name], there: list[Name]) -> bool:
    """One surname and one initial, as "Jim Park" and "James Park" have."""
    ends = [{(name.words[0][0], name.words[-1]) for name in names if len(name.words) > 1} for names in (here, there)]
    return bool(ends[0] & ends[1])


def _has_heard_of(features: Features, names: list[Name]) -> bool:
    spellings = [name.words for name in names] + [(initials(name.words),) for name in names if len(name.words) > 2]
    spellings += [(name.key,) for name in names if len(name.words[0]) < 4]  # "Del Sur" as "DelSur"
    return any(all(term_of(word) in features.name_terms for word in words) for words in spellings)


def _mentions(features: Features, values: list[str]) -> bool:
    return any(term_of(word) in features.terms for value in values for word in value.split())


def _swapped(ours: Features, theirs: Features, one: Role, other: Role) -> bool:
    """Acme sues Globex, and Globex sues Acme."""

    def keys(features: Features, role: Role) -> set[str]:
        return {name.key for name in _leading(features, role)}

    crossed = keys(ours, one) & keys(theirs, other) and keys(ours, other) & keys(theirs, one)
    return bool(crossed) and not keys(ours, one) & keys(theirs, one)


def _far_apart(ours: list[str], theirs: list[str]) -> bool:
    """Whether no rounding or exchange rate could make one of these sums the other."""
    here, there = ([float(found[1]) for value in side if (found := _MONEY.fullmatch(value))] for side in (ours, theirs))
    return bool(here and there) and all(max(one, other) > 3 * min(one, other) for one in here for other in there)


def _too_early(account: Account, other: Account) -> bool:
    """Whether all of one's reports came before the other had happened."""
    starts = [first for first, _ in other.features.days]
    reported = account.incident.last_reported.toordinal()
    return account.incident.modality == "actual" and bool(starts) and reported + 1 < min(starts)


def _is_old(account: Account) -> bool:
    ends = [last for _, last in account.features.days]
    long_before = bool(ends) and account.incident.first_reported.toordinal() - max(ends) > OLD_DAYS
    return account.features.recalled or (long_before and account.features.dated)


def _reported_within(account: Account, other: Features) -> bool:
    """Whether an account without a time was news in the very period that the other recalls."""
    reported = account.incident.first_reported.toordinal()
    return account.features.dated and any(first <= reported <= last + NEWS_DAYS for first, last in other.days)
