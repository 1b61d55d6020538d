"""What is observed of two reports, or sums of reports. No feature reads a statistic of the store.

A feature's name is the reason that a user is shown, up to any comma. The value is 0 where it does not apply.
"""

import math
from itertools import islice

from ...text.frequencies import zipf
from ...text.wording import SIZES, UNIT
from ..entities.names import likeness
from .traits import Name, Traits, is_known

Features = dict[str, float]

AT_A_PLACE = "a place has many happenings"

_TELLING = 100
"""Smaller figures agree by chance."""
_WELL_KNOWN = 4.0
"""On the Zipf scale."""
_ONE_NAME = 0.8
"""About what two reports that give one subject have in common by that alone."""
_SHARED = {
    "words": "similar wording",
    "names": "the same names",
    "numbers": "the same numbers",
    "opening": "a similar opening",
}


def features(ours: Traits, theirs: Traits) -> Features:
    wording = _of_wording(ours, theirs)
    found = wording | _of_subjects(ours, theirs) | _of_roles(ours, theirs)
    if "the same subject" in found:  # which may go by two names
        found["the same names"] = max(found.get("the same names", 0), _ONE_NAME)
    else:
        found |= _of_other_names(ours, theirs)
    found |= _of_times(ours, theirs, found)
    if "no dates" not in found or ours.is_of_a_party or found["the same code"]:
        return found
    # One riot's articles name different places, and two earthquakes' name the same. Without dates, wording decides.
    full = fullness(ours, theirs)
    alone = wording | _of_other_names(ours, theirs) | {"no dates": 1}
    rest = {name: value * (1 - full) for name, value in found.items()}
    return rest | {f"{name}, by wording alone": value * full for name, value in alone.items()}


def fullness(ours: Traits, theirs: Traits) -> float:
    """From 0 if either is one sentence, to 1 if both are articles."""
    terms = min(len(side.wording["words"]) for side in (ours, theirs))
    return min(1.0, max(0.0, (terms - 12) / (SIZES["words"] - 12)))


def _of_wording(ours: Traits, theirs: Traits) -> Features:
    found = {}
    pairs = ours.summary.reports * theirs.summary.reports
    for part, reason in _SHARED.items():
        here, there = ours.wording[part], theirs.wording[part]
        if product := sum(here[term] * there[term] for term in here.keys() & there.keys()):
            found[reason] = math.sqrt(product / (ours.lengths[part] * theirs.lengths[part]))
            # The sum of many reports is near everything, and their mean is not.
            found[f"{reason}, on average"] = math.sqrt(product / (pairs * UNIT * UNIT))
    return found


def _of_other_names(ours: Traits, theirs: Traits) -> Features:
    unknown = sorted([_unknown_share(ours, theirs), _unknown_share(theirs, ours)])
    return {"other names, on both sides": unknown[0], "other names, on one side": unknown[1]}


def _unknown_share(side: Traits, other: Traits) -> float:
    """How much of the weight of its leading names the other side lacks."""
    leading = dict(islice(side.wording["names"].items(), 3))
    return sum(weight for term, weight in leading.items() if not other.has(term)) / (sum(leading.values()) or 1)


def _of_subjects(ours: Traits, theirs: Traits) -> Features:
    one, other = ours.subject, theirs.subject
    if not (one and other and one.ids and other.ids):
        named = [(side.subject, rest) for side, rest in ((ours, theirs), (theirs, ours)) if side.subject]
        unknown = any(subject.ids and not rest.mentions(subject) for subject, rest in named)
        return {"no name to compare": 1, "a subject that the other never mentions": unknown}
    is_same = ours.is_headed_by(other) or theirs.is_headed_by(one)
    # Of a takeover, one report may be headed by the buyer and the next by the firm bought.
    if is_same or (ours.is_identified_by(other) and theirs.is_identified_by(one)):
        return {"the same subject": 1, "the same subject, a party": ours.is_of_a_party}
    unknown = not (ours.mentions(other) or theirs.mentions(one))
    if one.is_like(other) and (not ours.is_of_a_party or _is_a_short_form(one, other)):
        return {"a similar subject": 1, "a similar subject, a party": ours.is_of_a_party}
    return {
        "another subject, though they share a word": one.is_like(other),
        "another subject": 1,
        "another subject, a party": ours.is_of_a_party,
        "another subject, unheard of": unknown,
    }


def _is_a_short_form(one: Name, other: Name) -> bool:
    """As "Northwind" is of "Northwind Traders". "Delta" is none of "Delta Dental", nor of "Bank of Delta"."""
    shorter = min(one.words, other.words, key=len)
    return likeness(one.words, other.words) == "short" and (len(shorter) > 1 or zipf(shorter[0]) < _WELL_KNOWN)


def _of_roles(ours: Traits, theirs: Traits) -> Features:
    found: Features = {"the same code": not ours.codes.isdisjoint(theirs.codes)}
    for role in ours.event_type.roles:
        here, there = ours.names.get(role.name), theirs.names.get(role.name)
        kind = "party or place" if role.identifies else "details"
        if here and there:
            found[f"other {kind}"] = found.get(f"other {kind}", 0) or not is_known(ours, here, theirs, there)
        elif role.identifies and role.kind == "party" and (named := here or there):
            other = theirs if here else ours
            found["a party that the other never mentions"] = not any(map(other.mentions, named))
        figures, others = ours.figures.get(role.name), theirs.figures.get(role.name)
        if figures and others:
            ratio = min(max(one, other) / (min(one, other) or 1) for one in figures for other in others)
            if ratio >= 1.1:
                found["other figures"] = 1
            elif max(figures) >= _TELLING:
                found["the same figure"] = 1
            found["other figures, a sum by far"] = role.kind == "amount" and ratio > 3
    return found


def _of_times(ours: Traits, theirs: Traits, observed: Features) -> Features:
    earlier, later = sorted((ours, theirs), key=lambda side: side.reported)
    found: Features = {"background": ours.summary.recalled or theirs.summary.recalled}
    if ours.happened and theirs.happened:
        gap = max(0, ours.happened[0] - theirs.happened[1], theirs.happened[0] - ours.happened[1])
        is_exact = all(side.happened and side.happened[1] - side.happened[0] <= 31 for side in (ours, theirs))
        found |= {"the same time": not gap, "the same time, to the month": is_exact and not gap}
        found |= {"another time": _scaled(gap), "another time, by weeks": gap > 14}
        found["another time, at a place or of a product"] = gap > 0 and not ours.is_of_a_party
    if not (ours.summary.dated and theirs.summary.dated):
        # Wording then has to do the work that the days between reports do otherwise.
        return found | {"no dates": 1, **{f"{name}, undated": observed.get(name, 0) for name in _SHARED.values()}}
    waited = _scaled(max(0, later.reported[0] - earlier.reported[1]))
    found[AT_A_PLACE] = ours.is_of_a_place and not found.get("the same time, to the month")
    is_same_party = observed.get("the same subject, a party")
    repeats = observed["the same code"] or (is_same_party and observed.get("the same figure"))
    if repeats or _looks_back(later, earlier):
        found["reported later, looking back"] = waited
        found["reported later, looking back on a place or product"] = waited * (not ours.is_of_a_party)
        found["the same figure, looked back on"] = waited * observed.get("the same figure", 0)
    else:
        found |= {"reported later": waited, "reported later, by months": min(0.2, max(0.0, waited - _scaled(30))) * 5}
        found["reported later, of a place or product"] = waited * (not ours.is_of_a_party)
        # A toll rises from one day to the next, but weeks later another figure is another happening's.
        found["other figures, days later"] = waited * observed.get("other figures", 0)
        found["other details, days later"] = waited * observed.get("other details", 0)
    is_actual = later.incident.modality == "actual"
    found["happened after the other was reported"] = bool(
        is_actual and later.happened and later.happened[0] > earlier.reported[1] + 1
    )
    return found


def _looks_back(later: Traits, earlier: Traits) -> bool:
    """Whether it may be telling again what the other told, as the news of a fine or an arrest does."""
    if later.happened is None:
        year = earlier.incident.first_reported.year
        return later.summary.recalled or (year < later.incident.first_reported.year and later.has(str(year)))
    return later.happened[0] <= earlier.reported[1] and earlier.reported[0] - later.happened[1] <= 365


def _scaled(days: int) -> float:
    """From 0, to 1 for a year or more."""
    return min(1.0, math.log1p(days) / math.log(366))
