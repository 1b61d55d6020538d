"""Which incident each of a document's accounts goes to."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

from ..schemas.incident import Account
from ..schemas.ontology import EventType
from .matching import contradicts, match

_MATCHED, _CONTINUED, _NEWLY_MATCHED = range(3)
_COMPARED = 12


@dataclass(frozen=True, slots=True)
class Arrival:
    """A new account, and the ids of the incidents that share a key with it."""

    account: Account
    event_type: EventType
    candidates: Sequence[str]


def place(arrivals: Sequence[Arrival], known: Mapping[str, Account], before: Mapping[str, Account]) -> list[str | None]:
    """For each arrival an incident's id, or None for a new incident. No two get the same: the article told them apart.

    `before` is what the document's last version said, by incident; `known` no longer counts those accounts.
    """
    # Earlier accounts are looked up, not scanned, so that revising a book is not quadratic.
    earlier: dict[tuple[str, ...], list[str]] = {}
    for incident_id, account in before.items():
        for handle in _handles(account):
            earlier.setdefault(handle, []).append(incident_id)
    offers = []
    for at, arrival in enumerate(arrivals):
        found = (key for handle in _handles(arrival.account) for key in earlier.get(handle, ()))
        likely = {key: before[key] for key in islice(found, _COMPARED)}
        offers += [(rank, -at, incident_id) for rank, incident_id in _offers(arrival, known, likely)]
    chosen: list[str | None] = [None] * len(arrivals)
    taken: set[str] = set()
    for _, at, incident_id in sorted(offers, reverse=True):
        if chosen[-at] is None and incident_id not in taken:
            chosen[-at] = incident_id
            taken.add(incident_id)
    return chosen


def _handles(account: Account) -> list[tuple[str, ...]]:
    """From the most particular to the least: the sentence, the title, the type."""
    incident = account.incident
    kind = incident.event_type, incident.modality
    return [(*kind, incident.sentence), (*kind, incident.title), kind]


def _offers(
    arrival: Arrival, known: Mapping[str, Account], before: Mapping[str, Account]
) -> list[tuple[tuple[float, ...], str]]:
    new, event_type = arrival.account, arrival.event_type
    continued = {
        key: _resemblance(before[key], new)
        for key in before
        if not contradicts(before[key], new, event_type)
        and not (known[key].incident.sources and contradicts(known[key], new, event_type))
    }
    offers: list[tuple[tuple[float, ...], str]] = [((_CONTINUED, *score), key) for key, score in continued.items()]
    for key in arrival.candidates:
        incident = known[key].incident
        if weight := match(known[key], new, event_type):
            # An id holds through a revision, unless only this document had it and the new text shows where it belongs.
            news = all(
                not known[own].incident.sources and not match(known[key], before[own], event_type) for own in continued
            )
            tier = _NEWLY_MATCHED if news and incident.sources else _MATCHED
            offers.append(((tier, weight, incident.sources, incident.first_reported.timestamp()), key))
    return offers


def _resemblance(old: Account, new: Account) -> tuple[int, int]:
    told, telling = (
        {(role, fact.text) for role, facts in each.incident.facts.items() for fact in facts} for each in (old, new)
    )
    return old.incident.sentence == new.incident.sentence, len(told & telling)
