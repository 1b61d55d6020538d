"""Finding the incidents for a batch of articles, with a few queries for all of them. Each sees what the earlier did."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ..incidents.entities.directory import Directory
from ..incidents.grouping.candidates import PER_KEY, Key, filed_under, searches, shortlist
from ..incidents.grouping.placing import DECIDED, NewArticle, NewReport, Placement, are_one, place
from ..incidents.grouping.traits import Traits
from ..incidents.reports import Report
from ..schemas.event import Event
from ..schemas.incident import Incident, Summary
from ..schemas.ontology import EventType
from ..schemas.value import digest
from ..store.database import Connection
from ..store.dialect import chunks
from ..store.incidents import entities, incidents
from ..store.incidents.reports import Membership, Source
from ..store.review import rulings
from .changes import Changes

AT_ONCE = 100
"""Reports of a long document that are compared with its earlier ones together."""
_SPARE = 10
"""Further incidents that are read for each key, in case the batch files some of them elsewhere."""


@dataclass(frozen=True, slots=True)
class Telling:
    """What an article says now, and what it said before."""

    source: Source
    events: Sequence[Event]
    reports: Sequence[Report]
    before: Sequence[Membership]
    pinned: Collection[str] = ()
    """The incidents that a decision has put some of its events in."""
    formerly: Mapping[str, str] = field(default_factory=dict)
    """By an event's id, its incident before the decision that is being made."""
    may_join: bool = True


class Placed(NamedTuple):
    telling: Telling
    events: list[Event]
    homes: dict[str, Incident]
    """The events' incidents, as this article leaves them."""
    earlier: set[str]
    """The ids of those that another reading of it was in."""
    opened: set[str]
    joined: list[Incident]
    withdrawn: list[Incident]


class _Seeker(NamedTuple):
    report: Report
    """With its entities under their principal ids."""
    traits: Traits
    keys: list[Key]
    directory: Directory


class Placer:
    def __init__(self, connection: Connection, changes: Changes) -> None:
        self._connection, self._changes = connection, changes
        self._traits: dict[str, Traits] = {}

    def place(self, tellings: Sequence[Telling]) -> Iterator[Placed]:
        connection, changes = self._connection, self._changes
        seekers = list(self._seekers(tellings))
        everyone = [seeker for own in seekers for seeker in own]
        index = _Index(connection, {key for seeker in everyone for key in seeker.keys})
        # A text that was revised and then restored finds its withdrawn incidents by their ids.
        named = {seeker.report.summary.incident.id for seeker in everyone}
        named.update(key for telling in tellings for key in (*telling.pinned, *telling.formerly.values()))
        likely = (number for seeker in everyone for number in index.shortlist(seeker.keys))
        changes.load(connection, likely, named)
        for telling, own in zip(tellings, seekers, strict=True):
            yield self._place_article(telling, own, index)
            for incident_id in changes.latest if telling is not tellings[-1] else ():
                index.refile(changes.numbers[incident_id], changes.current[incident_id])

    def _seekers(self, tellings: Sequence[Telling]) -> Iterator[list[_Seeker]]:
        """An article's names depend on those of the earlier ones, but not on where they are placed."""
        spelt = [Counter(one for report in telling.reports for one in report.summary.spellings) for telling in tellings]
        names = entities.Spellings(self._connection)
        names.around({key for own in spelt for spelling in own for key in spelling[:2]})
        for telling, own in zip(tellings, spelt, strict=True):
            directory = Directory(own + names.around({key for spelling in own for key in spelling[:2]}))
            found = []
            for report in map(directory.applied, telling.reports):
                traits = Traits(report.summary, report.event_type, directory.aliases(report))
                found.append(_Seeker(report, traits, searches(traits), directory))
                names.add(report.summary.spellings)
            yield found

    def _place_article(self, telling: Telling, seekers: Sequence[_Seeker], index: "_Index") -> Placed:
        changes, before = self._changes, telling.before
        changes.next_article()
        changes.retract(self._connection, before)
        earlier = _Earlier(before) if max(len(seekers), len(before)) > AT_ONCE else None
        held = {member.incident for member in before} if earlier else set()
        homes: list[str] = []
        for part in chunks(seekers, AT_ONCE):
            replaced = earlier.take(seeker.report for seeker in part) if earlier else before
            held -= {member.incident for member in replaced}
            found = self._settle(telling, part, self._placements(telling, part, index, replaced, held))
            held.update(changes.numbers[changes.leads_to(home)] for home in found)
            homes += found
        homes = [changes.leads_to(home) for home in homes]
        linked = {
            event.id: event.model_copy(update={"incident_id": home})
            for seeker, home in zip(seekers, homes, strict=True)
            for event in seeker.report.events
        }
        ended = [changes.current[key].incident for key, had in changes.latest.items() if had]
        ended = [incident for incident in ended if not incident.sources]
        return Placed(
            telling,
            [linked.get(event.id) or event.model_copy(update={"incident_id": None}) for event in telling.events],
            {home: changes.current[home].incident for home in homes},
            {changes.ids[member.incident] for member in before if member.source != telling.source},
            {key for key, had in changes.latest.items() if had is None},
            [incident for incident in ended if incident.merged_into],
            [incident for incident in ended if not incident.merged_into],
        )

    def _placements(
        self,
        telling: Telling,
        seekers: Sequence[_Seeker],
        index: "_Index",
        replaced: Sequence[Membership],
        held: Collection[int],
    ) -> list[Placement]:
        """`held` numbers the incidents that another part of a long document reports."""
        changes = self._changes
        shortlists = [index.shortlist(seeker.keys, held) for seeker in seekers]
        changes.load(self._connection, (number for numbers in shortlists for number in numbers))
        pinned = _pinned(seekers, changes, {key for key in telling.pinned if changes.numbers.get(key) in held})
        told = {changes.ids[member.incident]: member.summary for member in replaced if member.summary}
        unpinned = {}
        for at, (seeker, numbers) in enumerate(zip(seekers, shortlists, strict=True)):
            if at in pinned:
                continue
            offered, ours = [changes.ids[number] for number in numbers], seeker.report.summary.incident
            barred = {
                key
                for key in (*offered, *told)
                if key in telling.pinned or seeker.directory.keeps_apart(ours, changes.current[key].incident)
            }
            unpinned[at] = NewReport(seeker.traits, offered, barred)
        placed = place(NewArticle(list(unpinned.values()), told), changes.current, traits_of=self._traits_of)
        placements = dict(zip(unpinned, placed, strict=True)) | pinned
        return [placements[at] for at in range(len(seekers))]

    def _traits_of(self, summary: Summary, event_type: EventType) -> Traits:
        """Many of a batch's reports are compared with the same incidents."""
        traits = self._traits.get(summary.incident.id)
        if not (traits and traits.summary is summary and traits.event_type is event_type):
            traits = self._traits[summary.incident.id] = Traits(summary, event_type)
        return traits

    def _settle(self, telling: Telling, seekers: Sequence[_Seeker], placements: Sequence[Placement]) -> list[str]:
        """Put each report into its incident, and join the incidents that it shows to be one."""
        changes = self._changes
        chosen = {placement.incident_id for placement in placements}
        homes = []
        for (report, *_), placement in zip(seekers, placements, strict=True):
            home = placement.incident_id or self._vacated(telling, report, chosen) or self._new_id(report, chosen)
            changes.report(telling.source, home, report.summary.model_copy(update={"match": placement.match}))
            chosen.add(home)
            homes.append(home)
        for seeker, home, placement in zip(seekers, homes, placements, strict=True):
            for other in placement.also[:3] if placement.incident_id and telling.may_join else ():
                if other not in chosen and self._are_one(home, other, seeker.traits):
                    chosen.add(other)
                    changes.join(home, other)
                    break
        return homes

    def _vacated(self, telling: Telling, report: Report, taken: Collection[str | None]) -> str | None:
        """An incident that the report's events were in before a decision, and that nothing else reports."""
        for event in report.events if telling.formerly else ():
            former = self._changes.current.get(telling.formerly.get(event.id, ""))
            if former and not (former.incident.sources or former.incident.merged_into or former.incident.id in taken):
                return former.incident.id
        return None

    def _new_id(self, report: Report, taken: Collection[str | None]) -> str:
        """An id that is in use, or leads elsewhere, stays as it is. That of a withdrawn incident is taken up again."""
        own_id = report.summary.incident.id
        namesake = self._changes.current.get(own_id)
        in_use = namesake and (namesake.incident.sources or namesake.incident.merged_into or own_id in taken)
        return digest(own_id, incidents.last_change(self._connection)) if in_use else own_id

    def _are_one(self, home: str, other: str, report: Traits) -> bool:
        connection, changes = self._connection, self._changes
        if not are_one(changes.current[home], changes.current[other], report):
            return False
        return not (rulings.pinned(connection, [home, other]) or changes.share_a_document(connection, home, other))


class _Index:
    """The incidents that some searches find: the stored ones, as the batch has since filed them."""

    def __init__(self, connection: Connection, keys: Collection[Key]) -> None:
        self._connection = connection
        self._stored = incidents.candidates(connection, keys, PER_KEY + _SPARE)
        self._filed: dict[str, dict[int, int]] = {}
        """By digest and number, the day."""
        self._refiled: dict[int, set[Key]] = {}

    def shortlist(self, keys: Iterable[Key], held: Collection[int] = ()) -> list[int]:
        return shortlist([number for _, number in self._found(key) if number not in held] for key in keys)

    def refile(self, number: int, summary: Summary) -> None:
        for term, _ in self._refiled.get(number, ()):
            del self._filed[term][number]
        self._refiled[number] = filed_under(summary)
        for term, day in self._refiled[number]:
            self._filed.setdefault(term, {})[number] = day

    def _found(self, key: Key) -> list[tuple[int, int]]:
        stored = self._stored[key]
        if not self._refiled or not (stored or key[0] in self._filed):
            return stored[:PER_KEY]
        found = [(day, number) for day, number in stored if number not in self._refiled]
        if len(found) < PER_KEY and len(stored) >= PER_KEY + _SPARE:
            stored = incidents.candidates(self._connection, [key], PER_KEY + len(self._refiled))[key]
            found = [(day, number) for day, number in stored if number not in self._refiled]
        if filed := self._filed.get(key[0]):
            found += [(day, number) for number, day in filed.items() if day <= key[1]]
        return sorted(found, reverse=True)[:PER_KEY]


class _Earlier:
    """A long document's old reports, looked up by what a new one would share with them."""

    def __init__(self, memberships: Sequence[Membership]) -> None:
        self._members: dict[tuple[str, ...], list[Membership]] = {}
        self._taken: set[int] = set()
        for member in reversed(memberships):
            for handle in _handles(member.summary.incident) if member.summary else ():
                self._members.setdefault(handle, []).append(member)

    def take(self, reports: Iterable[Report]) -> list[Membership]:
        """For each report, the old one that it most likely continues."""
        return list(filter(None, map(self._first_free, reports)))

    def _first_free(self, report: Report) -> Membership | None:
        for handle in _handles(report.summary.incident):
            members = self._members.get(handle, [])
            while members:
                if (member := members.pop()).incident not in self._taken:
                    self._taken.add(member.incident)
                    return member
        return None


def _handles(incident: Incident) -> list[tuple[str, ...]]:
    return [(incident.id,), (incident.modality, incident.title, incident.sentence), (incident.modality, incident.title)]


def _pinned(seekers: Sequence[_Seeker], changes: Changes, taken: set[str]) -> dict[int, Placement]:
    """By their places, the reports that go where a reviewer put them. An incident is of one kind."""
    placements = {}
    for at, (report, *_) in enumerate(seekers):
        if report.pin is None or report.pin in taken:
            continue
        ours = report.summary.incident
        theirs = changes.current[report.pin].incident if report.pin in changes.current else ours
        if not theirs.sources or (theirs.event_type, theirs.modality) == (ours.event_type, ours.modality):
            placements[at] = Placement(report.pin, DECIDED)
            taken.add(report.pin)
    return placements
