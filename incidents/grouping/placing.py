"""Which incident each report of an article goes to. It reads and writes nothing: the caller brings the candidates."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field

from ...schemas.incident import Match, Summary
from ...schemas.ontology import EventType
from . import score
from .score import compare
from .traits import Traits
from .vetoes import veto

Comparison = Callable[[Traits, Traits], Match]
TraitsOf = Callable[[Summary, EventType], Traits]

FIRST = Match(reasons=["it matched no earlier report"])
REVISED = Match(reasons=["an earlier version of the article was here"])
DECIDED = Match(reasons=["a reviewer's decision"])

_MATCHED, _CONTINUED, _NEWLY_MATCHED = range(3)
_VERSIONS_COMPARED = 12


@dataclass(frozen=True, slots=True)
class NewReport:
    traits: Traits
    candidates: Sequence[str] = ()
    """The stored incidents that its searches found."""
    barred: Collection[str] = ()
    """Those that a reviewer's decision keeps it out of."""


@dataclass(frozen=True, slots=True)
class NewArticle:
    """No two of its reports get the same incident: the article told them apart."""

    reports: Sequence[NewReport]
    before: Mapping[str, Summary] = field(default_factory=dict)
    """What its last version said, by incident."""


@dataclass(frozen=True, slots=True)
class Placement:
    incident_id: str | None
    """None for a new incident."""
    match: Match
    also: Sequence[str] = ()
    """Other incidents that the report matches, the best first."""


def are_one(one: Summary, other: Summary, report: Traits) -> bool:
    """For two incidents that a report has matched. It may be the first to say that two names are one."""
    ours, theirs = (Traits(side, report.event_type, report.aliases) for side in (one, other))
    return compare(ours, theirs).reaches(score.JOIN)


def place(
    article: NewArticle, known: Mapping[str, Summary], comparison: Comparison = compare, traits_of: TraitsOf = Traits
) -> list[Placement]:
    """`known` no longer counts what the article said before, and an incident that has nothing else has no sources."""
    matches = [_matches(report, known, comparison, traits_of) for report in article.reports]
    offers = [
        (rank, -index, incident_id)
        for index, report in enumerate(article.reports)
        for rank, incident_id in _offers(report.traits, matches[index], known, article.before, comparison)
        if incident_id not in report.barred
    ]
    chosen: dict[int, str] = {}
    taken: set[str] = set()
    for _, index, incident_id in sorted(offers, reverse=True):
        if -index not in chosen and incident_id not in taken:
            chosen[-index] = incident_id
            taken.add(incident_id)
    placements = []
    for index, found in enumerate(matches):
        home = chosen.get(index)
        free = [key for key in found if key not in taken and key not in article.before and known[key].incident.sources]
        if home is None or not known[home].incident.sources:
            placements.append(Placement(home, FIRST, free))
        else:
            placements.append(Placement(home, found.get(home, REVISED), free))
    return placements


def _matches(
    report: NewReport, known: Mapping[str, Summary], comparison: Comparison, traits_of: TraitsOf
) -> dict[str, Match]:
    """The best first."""
    new, candidates = report.traits, [key for key in report.candidates if key not in report.barred]
    compared = [(key, comparison(traits_of(known[key], new.event_type), new)) for key in candidates]
    compared.sort(key=lambda pair: -(pair[1].chance or 0))
    return {key: match for key, match in compared if match.reaches(score.SAME)}


def _offers(
    new: Traits,
    matches: Mapping[str, Match],
    known: Mapping[str, Summary],
    before: Mapping[str, Summary],
    comparison: Comparison,
) -> list[tuple[tuple[float, ...], str]]:
    alike = {key: _resemblance(old, new.summary) for key, old in before.items()}
    nearest = sorted(alike, key=alike.__getitem__, reverse=True)[:_VERSIONS_COMPARED]
    continued = [key for key in nearest if _continues(new, before[key], known[key])]
    offers: list[tuple[tuple[float, ...], str]] = [((_CONTINUED, *alike[key]), key) for key in continued]
    for key, match in matches.items():
        incident = known[key].incident
        # An id holds through a revision, unless only this article had it and the new text shows where it belongs.
        is_news = not any(
            known[own].incident.sources or _is_match(known[key], before[own], new.event_type, comparison)
            for own in continued
        )
        tier = _NEWLY_MATCHED if is_news and incident.sources else _MATCHED
        offers.append(((tier, match.chance or 0, incident.sources, incident.first_reported.timestamp()), key))
    return offers


def _continues(new: Traits, old: Summary, incident: Summary) -> bool:
    earlier = Traits(old, new.event_type)
    one, other = earlier.subject, new.subject
    if veto(earlier, new) or (one and other and one.ids and other.ids and not one.is_like(other)):
        return False
    return not (incident.incident.sources and veto(Traits(incident, new.event_type), new))


def _is_match(one: Summary, other: Summary, event_type: EventType, comparison: Comparison) -> bool:
    return comparison(Traits(one, event_type), Traits(other, event_type)).reaches(score.SAME)


def _resemblance(old: Summary, new: Summary) -> tuple[bool, bool, bool, bool, int]:
    ours, theirs = old.incident, new.incident
    told, telling = (
        {(role, fact.text) for role, facts in side.facts.items() for fact in facts} for side in (ours, theirs)
    )
    same = ours.id == theirs.id, ours.sentence == theirs.sentence, ours.title == theirs.title
    return ours.event_type == theirs.event_type, *same, len(told & telling)
