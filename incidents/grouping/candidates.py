"""The keys under which an incident is filed, and by which a report finds the few that it may belong to."""

from collections.abc import Iterable, Sequence
from datetime import date
from functools import lru_cache
from itertools import islice
from typing import TypeVar

from ...schemas.entity import Participant
from ...schemas.incident import Incident, Summary
from ...schemas.value import digest
from .traits import Traits

Key = tuple[str, int]
"""A digest and a day number. A search for it finds the latest incidents filed under the digest up to that day."""
Found = TypeVar("Found")

PER_KEY = 10
COMPARED = 8
"""The incidents that one search finds, and that one report is compared with."""
LATE = 30
"""Days by which a report may be older than an incident that it finds by wording."""

_TERMS = 5
_ENTITIES = 2


def filed_under(summary: Summary) -> set[Key]:
    """Its subject and next entity, its codes, and its weightiest names, or else words."""
    terms = [*(entity.id for entity in _entities(summary)), *_terms(summary)]
    return {(_key(summary.incident, term), summary.incident.first_reported.toordinal()) for term in terms}


def searches(report: Traits) -> list[Key]:
    ids = [one for entity in _entities(report.summary) for one in sorted(report.name(entity).ids)[:4]]
    wanted = [(term, report.reported[0] + LATE) for term in [*ids, *_terms(report.summary)]]
    # Articles come in any order, and a busy firm's incidents would crowd out the old one that a report recalls.
    wanted += [(one, date.max.toordinal()) for one in ids[:2]]
    if report.happened and report.happened[1] + LATE < report.reported[0]:
        wanted += [(one, report.happened[1] + LATE) for one in ids[:2]]
    return [(_key(report.incident, term), day) for term, day in dict.fromkeys(wanted)]


def shortlist(hits: Iterable[Sequence[Found]]) -> list[Found]:
    """The incidents that most searches found. A search counts for more the fewer it found."""
    votes: dict[Found, int] = {}
    for found in hits:
        for incident in found:
            votes[incident] = votes.get(incident, 0) + 1000 // len(found)
    return sorted(votes, key=votes.__getitem__, reverse=True)[:COMPARED]


def _entities(summary: Summary) -> list[Participant]:
    entities = summary.incident.entities if summary.wording else []
    codes = [entity for entity in entities[_ENTITIES:] if any(map(str.isdigit, entity.name))]
    return entities[:_ENTITIES] + codes[:_ENTITIES]


def _terms(summary: Summary) -> list[str]:
    return list(islice(summary.wording.get("names") or summary.wording.get("words", {}), _TERMS))


def _key(incident: Incident, term: str) -> str:
    return _digest(incident.profile, incident.event_type, incident.modality, term)


@lru_cache(maxsize=8192)  # each is searched for, and then filed
def _digest(*parts: str) -> str:
    return digest(*parts)[:12]
