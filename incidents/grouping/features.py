"""What is observed of two reports, or sums of reports. No feature reads a statistic of the store.

A feature's name is the reason that a user is shown, up to any comma. The value is 0 where it does not apply.
"""

import math

from ...text.frequencies import zipf
from ..entities.names import likeness
from .traits import Name, Traits, is_known

Features = dict[str, float]

_TELLING = 100
"""Smaller figures agree by chance."""
_WELL_KNOWN = 4.0
"""On the Zipf scale."""
_MANY = 16
"""Pairs of reports."""
_SHARED = {
    "words": "similar wording",
    "names": "the same names",
    "numbers": "the same numbers",
    "opening": "a similar opening",
    "dates": "the same dates",
}


def features(ours: Traits, theirs: Traits) -> Features:
    found = _of_wording(ours, theirs) | _of_subjects(ours, theirs) | _of_roles(ours, theirs)
    if "the same subject" in found and not found["the same names, for one"]:  # it goes by two names
        found |= {"the same names, for one": 1, "the same names, for both": 0.5}
    return found | _of_times(ours, theirs, found)


def _of_wording(ours: Traits, theirs: Traits) -> Features:
    # The sum of many reports is near everything.
    found = {"many reports to match by chance": math.log(min(ours.summary.reports * theirs.summary.reports, _MANY))}
    for part, reason in _SHARED.items():
        # One share is high where a teaser is all within an article, and both where two articles tell the same.
        shares = sorted([ours.share_known_to(theirs, part), theirs.share_known_to(ours, part)])
        found[f"{reason}, for both"], found[f"{reason}, for one"] = shares
        if part in ("numbers", "dates") and ours.wording[part] and theirs.wording[part]:
            found[f"other {part}"] = 1 - shares[1]
    return found


def _of_subjects(ours: Traits, theirs: Traits) -> Features:
    one, other = ours.subject, theirs.subject
    if not (one and other and one.ids and other.ids):
        return {"no name to compare": bool(ours.event_type.roles)}
    is_same = ours.is_headed_by(other) or theirs.is_headed_by(one)
    # Of a takeover, one report may be headed by the buyer and the next by the firm bought.
    if is_same or (ours.is_identified_by(other) and theirs.is_identified_by(one)):
        return {"the same subject": 1}
    if one.is_like(other) and (not ours.is_of_a_party or _is_a_short_form(one, other)):
        return {"a similar subject": ours.is_of_a_party}
    if ours.is_of_a_place:  # one riot's articles name different places
        return {"another place": 1}
    return {"another subject": 1, "another subject, though they share a word": one.is_like(other)}


def _is_a_short_form(one: Name, other: Name) -> bool:
    """As "Northwind" is of "Northwind Traders". "Delta" is none of "Delta Dental", nor of "Bank of Delta"."""
    shorter = min(one.words, other.words, key=len)
    return likeness(one.words, other.words) == "short" and (len(shorter) > 1 or zipf(shorter[0]) < _WELL_KNOWN)


def _of_roles(ours: Traits, theirs: Traits) -> Features:
    found: Features = {
        "the same code": not ours.codes.isdisjoint(theirs.codes),
        "no figures to compare": bool(ours.event_type.roles) and not (ours.figures or theirs.figures),
    }
    for role in ours.event_type.roles:
        here, there = ours.names.get(role.name), theirs.names.get(role.name)
        if here and there:
            if not is_known(ours, here, theirs, there):
                found["another party or place" if role.identifies else "other details"] = 1
                # One flood reaches many places, but one candidate's win in another place is another election.
                if role.identifies and role.kind == "place" and ours.is_of_a_party:
                    found["another party or place, for one person"] = 1
        elif role.identifies and role.kind == "party" and (named := here or there):
            other = theirs if here else ours
            found["a party that the other never mentions"] = not any(map(other.mentions, named))
        figures, others = ours.figures.get(role.name), theirs.figures.get(role.name)
        if figures and others:
            ratio = min(max(one, other) / (min(one, other) or 1) for one in figures for other in others)
            if ratio >= 1.1:
                found["other figures, at a place" if ours.is_of_a_place else "other figures"] = 1
            elif max(figures) >= _TELLING:
                found["the same figure"] = 1
    return found


def _of_times(ours: Traits, theirs: Traits, observed: Features) -> Features:
    earlier, later = sorted((ours, theirs), key=lambda side: side.reported)
    found: Features = {"background": ours.summary.recalled or theirs.summary.recalled}
    if ours.happened and theirs.happened:
        gap = max(0, ours.happened[0] - theirs.happened[1], theirs.happened[0] - ours.happened[1])
        is_exact = all(side.happened and side.happened[1] - side.happened[0] <= 31 for side in (ours, theirs))
        found |= {"the same time": is_exact and not gap, "another time": gap > 0, "another time, by far": _scaled(gap)}
    # Attackers and protesters come back to a place, as an earthquake seldom does.
    is_a_deed = ours.is_of_a_place and any(role.kind == "party" for role in ours.event_type.roles)
    found["a place has many happenings"] = is_a_deed and not found.get("the same time")
    if not (ours.summary.dated and theirs.summary.dated):
        return found
    waited = _scaled(max(0, later.reported[0] - earlier.reported[1]))
    is_same_party = ours.is_of_a_party and "the same subject" in observed
    repeats = observed["the same code"] or (is_same_party and observed.get("the same figure"))
    if repeats or _looks_back(later, earlier):
        found["reported later, looking back"] = waited
        found["the same figure, looked back on"] = waited * observed.get("the same figure", 0)
    else:
        found |= {"reported later": waited, "reported later, by months": min(0.2, max(0.0, waited - _scaled(30))) * 5}
        # A toll rises from one day to the next, but weeks later another figure is another happening's.
        found["other figures, days later"] = waited * any(name.startswith("other figures") for name in observed)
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
