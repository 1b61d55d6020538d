"""Which incident each of a document's reports goes to, and which other incidents it shows to be the same."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from ...schemas.incident import Account
from ...schemas.ontology import EventType
from .matching import ENOUGH, contradicts, match

_MATCHED, _CONTINUED, _NEWLY_MATCHED = range(3)
_COMPARED = 12


@dataclass(frozen=True, slots=True)
class Arrival:
    """A new report's account, and the ids of the incidents that the index offers for it."""

    account: Account
    event_type: EventType
    candidates: Sequence[str]
    barred: Collection[str] = ()
    """Incidents that a reviewer's decision keeps it out of."""


@dataclass(frozen=True, slots=True)
class Placement:
    incident_id: str | None
    """None for a new incident."""
    also: Sequence[str] = ()
    """Other incidents that the report matches, the best first."""


def place(arrivals: Sequence[Arrival], known: Mapping[str, Account], before: Mapping[str, Account]) -> list[Placement]:
    """No two arrivals get the same incident: the article told them apart.

    `before` is what the document's last version said, by incident. `known` no longer counts those accounts, and
    an incident that has no other has zero sources there.
    """
    offers = []
    matches: list[dict[str, float]] = []
    for index, arrival in enumerate(arrivals):
        points = {key: match(known[key], arrival.account, arrival.event_type) for key in arrival.candidates}
        matches.append({key: value for key, value in points.items() if value >= ENOUGH})
        offers += [
            (rank, -index, key)
            for rank, key in _offers(arrival, matches[-1], known, before)
            if key not in arrival.barred
        ]
    chosen: dict[int, str] = {}
    taken: set[str] = set()
    for _, index, incident_id in sorted(offers, reverse=True):
        if -index not in chosen and incident_id not in taken:
            chosen[-index] = incident_id
            taken.add(incident_id)
    placements = []
    for index, points in enumerate(matches):
        free = [key for key in points if key not in taken and key not in before and known[key].incident.sources]
        placements.append(Placement(chosen.get(index), sorted(free, key=points.__getitem__, reverse=True)))
    return placements


def _offers(
    arrival: Arrival, matches: Mapping[str, float], known: Mapping[str, Account], before: Mapping[str, Account]
) -> list[tuple[tuple[float, ...], str]]:
    new, event_type = arrival.account, arrival.event_type
    alike = {key: _resemblance(old, new) for key, old in before.items() if old.incident.event_type == event_type.name}
    continued = [
        key
        for key in sorted(alike, key=alike.__getitem__, reverse=True)[:_COMPARED]
        if not contradicts(before[key], new, event_type, strictly=True)
        and not (known[key].incident.sources and contradicts(known[key], new, event_type))
    ]
    offers: list[tuple[tuple[float, ...], str]] = [((_CONTINUED, *alike[key]), key) for key in continued]
    for key, points in matches.items():
        incident = known[key].incident
        # An id holds through a revision, unless only this document had it and the new text shows where it belongs.
        news = all(
            not known[own].incident.sources and match(known[key], before[own], event_type) < ENOUGH for own in continued
        )
        tier = _NEWLY_MATCHED if news and incident.sources else _MATCHED
        offers.append(((tier, points, incident.sources, incident.first_reported.timestamp()), key))
    return offers


def _resemblance(old: Account, new: Account) -> tuple[bool, bool, bool, int]:
    ours, theirs = old.incident, new.incident
    told, telling = (
        {(role, fact.text) for role, facts in side.facts.items() for fact in facts} for side in (ours, theirs)
    )
    return ours.id == theirs.id, ours.sentence == theirs.sentence, ours.title == theirs.title, len(told & telling)
