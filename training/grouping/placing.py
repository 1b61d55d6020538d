"""Grouping a stream in memory as resolving does in a store, with its joins of two incidents."""

from ...incidents.grouping import score
from ...incidents.grouping.candidates import PER_KEY, filed_under, searches, shortlist
from ...incidents.grouping.placing import Comparison, NewArticle, NewReport, place
from ...incidents.grouping.traits import Traits
from ...incidents.summary.sums import add
from ...schemas.incident import Summary
from .streams import Stream


def grouped(stream: Stream, comparison: Comparison) -> list[tuple[str, str]]:
    """Each labelled report's happening and incident."""
    known: dict[str, Summary] = {}
    members: dict[str, list[tuple[int, str | None]]] = {}
    filed: dict[str, dict[str, int]] = {}

    def candidates(report: Traits) -> list[str]:
        return shortlist(
            [home for home, day in filed.get(key, {}).items() if day <= latest and home in known][: -PER_KEY - 1 : -1]
            for key, latest in searches(report)
        )

    for number, article in enumerate(stream.articles):
        reports = [NewReport(traits, candidates(traits)) for traits, _ in article]
        placements = place(NewArticle(reports), known, comparison)
        for (traits, happening), placement in zip(article, placements, strict=True):
            home = placement.incident_id or traits.incident.id
            known[home] = add(known[home], traits.summary) if home in known else traits.summary
            members.setdefault(home, []).append((number, happening))
            for other in placement.also[:3] if placement.incident_id else ():
                if other in known and dict(members[home]).keys().isdisjoint(dict(members[other])):
                    ours, theirs = (Traits(known[key], traits.event_type) for key in (home, other))
                    if comparison(ours, theirs).reaches(score.JOIN):
                        known[home] = add(known[home], known.pop(other))
                        members[home] += members.pop(other)
                        break
            for key, day in filed_under(known[home]):
                filed.setdefault(key, {})[home] = day
    return [(happening, home) for home, own in members.items() for _, happening in own if happening]
