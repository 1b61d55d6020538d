"""A document's events become reports of incidents, in place of whatever it said before under its profile.

Reading and comparing hold no lock. A commit takes the incidents' lock, and compares again only if an incident that it
looked at, or would have found, has changed meanwhile. A long document is written in batches, so nobody waits for it.
"""

import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Protocol

from ..alerts.announcing import announce_changes, announce_events
from ..alerts.matching import ResolvedArticle, raise_alerts
from ..incidents.entities.directory import Directory
from ..incidents.grouping.candidates import PER_KEY, searches, shortlist
from ..incidents.grouping.placing import DECIDED, NewArticle, NewReport, Placement, are_one, place
from ..incidents.grouping.traits import Traits
from ..incidents.reports import Origin, Report, read_reports
from ..schemas.errors import Postponed
from ..schemas.event import Event
from ..schemas.incident import Incident
from ..schemas.ontology import Schema
from ..schemas.value import digest
from ..schemas.work import DocumentInfo
from ..store.alerts import outbox, past
from ..store.database import Connection
from ..store.dialect import chunks
from ..store.incidents import entities, incidents, reports
from ..store.incidents.reports import Membership, Source
from ..store.review import rulings
from .changes import Changes
from .corrections import Overrides, review_of

BATCH = 100
"""Reports in one transaction."""

Batch = Callable[[Connection], None]

_YEAR_1000 = -30_610_224_000


class Readable(Protocol):
    """A store, or a transaction that is to see its own writes."""

    def reading(self) -> AbstractContextManager[Connection]: ...


@dataclass(slots=True)
class _Plan:
    """Where a batch of reports goes, and what that rests on."""

    seen: int
    changes: Changes = field(default_factory=Changes)
    searched: set[str] = field(default_factory=set)
    placed: list[tuple[Report, str]] = field(default_factory=list)


class Resolution:
    """Make one, run each of `early_batches` in a transaction of its own, then `commit` in the last."""

    def __init__(
        self,
        store: Readable,
        document: DocumentInfo,
        schema: Schema,
        text: str,
        events: Sequence[Event],
        reported: float | None = None,
        overrides: Overrides | None = None,
    ) -> None:
        """`reported` stands in for the publication time, or for now.

        With `overrides` it is part of a decision: it takes one transaction, joins no incidents, and leaves it to the
        decision to announce those that it empties.
        """
        self._store, self._document, self._text, self._extracted = store, document, text, events
        self._schema, self._overrides = schema, overrides
        with store.reading() as connection:
            self._before = reports.memberships(connection, document.document_id, document.profile)
            repeated = document.duplicate_of and reports.count_memberships(
                connection, document.duplicate_of, document.profile
            )
        reported = _reported(document, self._before) if reported is None else reported
        self._source = Source(
            document.document_id,
            document.profile,
            document.extraction_id,
            document.source,
            reported,
            document.duplicate_of,
        )
        published = document.published if document.published and document.published.timestamp() == reported else None
        self._origin = Origin(
            document.document_id, document.profile, text, document.title, published, self._source.time
        )
        self._formerly: dict[str, str | None] = {}
        with store.reading() as connection:
            self._apply_decisions(connection)
        self._reports = read_reports(self._origin, self._events, schema)
        self._resolved: dict[str, Event] = {}
        self._changed: dict[str, Incident] = {}
        self._opened: set[str] = set()
        self.is_long = not overrides and max(len(self._reports), len(self._before), repeated or 0) > BATCH
        self._last = None if self.is_long else self._prepared(self._reports, None)

    def early_batches(self) -> Iterator[Batch]:
        """None for an ordinary article. If one fails, start again with a new `Resolution`."""
        if not self.is_long:
            return
        earlier = _Earlier(self._before)
        for batch in chunks(self._reports, BATCH):
            yield self._prepared(batch, earlier.take(batch))
        with self._store.reading() as connection:
            left = reports.memberships(connection, self._source.document_id, self._source.profile)
        stale = [member.incident for member in left if member.source != self._source or member.summary is None]
        for numbers in chunks(stale, BATCH):
            yield self._prepared([], numbers)
        cursor = [0] if self._source.duplicate_of else []
        while cursor:
            yield partial(self._repeat_from, cursor=cursor)

    def commit(self, connection: Connection) -> None:
        """This takes a store-wide lock until the commit, so the caller must wait for no other row afterwards."""
        if self._last:
            self._changed, self._opened = {}, set()  # the transaction may be a second try
            self._last(connection)
        else:
            self._reload(connection)
        self._tell(connection)

    def _reload(self, connection: Connection) -> None:
        """A long article's incidents as they now are. Some were opened by an earlier try at it, if that was killed."""
        incidents.reserve(connection, 0)
        leads = incidents.successors(connection, self._changed.keys())
        for key, event in self._resolved.items():
            if event.incident_id in leads:
                self._resolved[key] = event.model_copy(update={"incident_id": leads[event.incident_id]})
        loaded = incidents.load(connection, incidents.numbers_of(connection, [*self._changed, *leads.values()]))
        self._changed = {summary.incident.id: summary.incident for summary in loaded.values()}
        resumed = (loaded.get(member.incident) for member in self._before if member.source == self._source)
        self._opened |= {summary.incident.id for summary in resumed if summary and summary.incident.sources == 1}

    def events(self) -> list[Event]:
        """As decisions leave them, and with their entities and incidents once committed."""
        return [
            self._resolved.get(event.id) or event.model_copy(update={"incident_id": None}) for event in self._events
        ]

    def _apply_decisions(self, connection: Connection) -> None:
        document, overrides = self._document, self._overrides or Overrides()
        self._decisions_read = incidents.last_change(connection)  # every decision moves this on
        filed = rulings.of_article(connection, (document.document_id, document.profile))
        self.last_decision = max((item.last_touched for item in filed), default=0)
        """On this article. Zero if there has been none."""
        if not (filed or self._overrides) or document.duplicate_of:
            self._events = list(self._extracted)
            return
        standing = review_of(connection, document, self._schema, self._text, self._extracted, filed).standing
        self._events = [item.event for item in standing]
        self._formerly = {item.event.id: overrides.former.get(item.origin) for item in standing}
        pins = {item.event.id: pin for item in standing if (pin := item.pin or overrides.held.get(item.origin))}
        leads = incidents.successors(connection, set(pins.values()))
        self._origin = replace(
            self._origin,
            pins={event_id: leads.get(pin, pin) for event_id, pin in pins.items()},
            corrected_roles={(item.event.id, role) for item in standing for role in item.corrected_roles},
        )

    def _overtaken(self, connection: Connection) -> bool:
        """Whether a decision on this article has come since its decisions were read."""
        return rulings.last_touched(connection, (self._source.document_id, self._source.profile)) != self.last_decision

    def _prepared(self, batch: Sequence[Report], replaced: Sequence[int] | None) -> Batch:
        with self._store.reading() as connection:
            plan = self._plan(connection, batch, replaced)

        def commit(connection: Connection) -> None:
            latest = incidents.reserve(connection, 0).stop - 1
            moved_on = latest != plan.seen
            if latest != self._decisions_read and self._overtaken(connection):
                raise Postponed("a reviewer has just changed this article", 0)
            stale = moved_on and incidents.any_changed(connection, plan.seen, plan.changes.ids, plan.searched)
            self._write(connection, self._plan(connection, batch, replaced) if stale else plan)

        return commit

    def _plan(self, connection: Connection, batch: Sequence[Report], replaced: Sequence[int] | None) -> _Plan:
        """`replaced` numbers the incidents whose old reports by this document go; None means all."""
        plan = _Plan(incidents.last_change(connection))
        changes, source = plan.changes, self._source
        before = reports.memberships(connection, source.document_id, source.profile, replaced)
        changes.retract(connection, before)
        if not batch:
            return plan
        own = Counter(spelling for report in batch for spelling in report.summary.spellings)
        directory = Directory(
            own + entities.spellings_around(connection, {key for spelling in own for key in spelling[:2]})
        )
        batch = [directory.applied(report) for report in batch]
        traits = [Traits(report.summary, report.event_type, directory.aliases(report)) for report in batch]
        keys = [searches(own) for own in traits]
        found = incidents.candidates(connection, (key for wanted in keys for key in wanted), PER_KEY)
        plan.searched = {key for key, _ in found}
        held = self._held(connection, {number for numbers in found.values() for number in numbers}, before)
        shortlists = [
            shortlist([number for number in found[key] if number not in held] for key in wanted) for wanted in keys
        ]
        # A text that was revised and then restored finds its withdrawn incidents by their ids.
        namesakes = incidents.numbers_of(connection, [report.summary.incident.id for report in batch])
        overridden = {*self._origin.pins.values(), *filter(None, self._formerly.values())}
        chosen = incidents.numbers_of(connection, sorted(overridden))
        changes.load(connection, [*namesakes, *chosen, *(number for numbers in shortlists for number in numbers)])
        pinned = _pinned(
            batch, changes, {changes.ids[number] for number in self._held(connection, set(chosen), before)}
        )
        told = {changes.ids[member.incident]: member.summary for member in before if member.summary}
        reserved = set(self._origin.pins.values())
        unpinned = {}
        for index, (report, numbers) in enumerate(zip(batch, shortlists, strict=True)):
            if index not in pinned:
                offered = [changes.ids[number] for number in numbers if number in changes.ids]
                barred = {
                    key
                    for key in (*offered, *told)
                    if key in reserved or directory.keeps_apart(report.summary.incident, changes.current[key].incident)
                }
                offered = [key for key in offered if key not in barred]
                unpinned[index] = NewReport(traits[index], offered, barred)
        [placed] = place([NewArticle(list(unpinned.values()), told)], changes.current)
        placements = dict(zip(unpinned, placed, strict=True)) | pinned
        self._place(connection, plan, batch, [placements[index] for index in range(len(batch))], traits)
        return plan

    def _held(self, connection: Connection, numbers: set[int], replaced: Sequence[Membership]) -> set[int]:
        """Those of these incidents that have a report of this document from another batch."""
        if not (self.is_long and numbers):
            return set()
        own = reports.among(connection, self._source.document_id, self._source.profile, sorted(numbers))
        return own - {member.incident for member in replaced}

    def _place(
        self,
        connection: Connection,
        plan: _Plan,
        batch: Sequence[Report],
        placements: list[Placement],
        traits: list[Traits],
    ) -> None:
        changes = plan.changes
        chosen = {placement.incident_id for placement in placements}
        homes: dict[str, str] = {}
        for report, placement in zip(batch, placements, strict=True):
            own_id = report.summary.incident.id
            # An id that is in use, or leads elsewhere, stays as it is. That of a withdrawn incident is taken up again.
            namesake = changes.current[own_id].incident if own_id in changes.current else None
            in_use = namesake and (namesake.sources or namesake.merged_into or own_id in chosen)
            kept = placement.incident_id or self._vacated(report, changes, chosen)
            homes[own_id] = kept or (digest(own_id, plan.seen) if in_use else own_id)
            chosen.add(homes[own_id])
            changes.report(self._source, homes[own_id], report.summary.model_copy(update={"match": placement.match}))
            plan.placed.append((report, homes[own_id]))
        for (_, home), placement, own in zip(plan.placed, placements, traits, strict=True):
            for other in placement.also[:3] if placement.incident_id and not self._overrides else ():
                if other not in chosen and _are_one(connection, changes, home, other, own):
                    chosen.add(other)
                    changes.join(home, other)
                    break  # whether a third shares an article with either is known only once this is written

    def _vacated(self, report: Report, changes: Changes, taken: set[str | None]) -> str | None:
        """An incident that the report's events were in before a decision, and that nothing else reports."""
        for event in report.events if self._formerly else ():
            former = changes.current.get(self._formerly[event.id] or "")
            if former and not (former.incident.sources or former.incident.merged_into or former.incident.id in taken):
                return former.incident.id
        return None

    def _write(self, connection: Connection, plan: _Plan) -> None:
        source, changes = self._source, plan.changes
        was_copy, has_copies = reports.copying(connection, source.document_id, source.profile)
        if was_copy and not source.duplicate_of:
            reports.remove_copies(connection, [source.document_id], source.profile)
        # Under a new date, one entry of a feed may tell of another happening.
        if self._before and self._before[0].source.reported == source.reported and not self._changed:
            past.keep(connection, [source.document_id])
        written = changes.write(connection, has_copies)
        if source.duplicate_of and not self.is_long:
            self._repeat_from(connection, [0], has_copies)
        for report, home in plan.placed:
            incident = written.incidents[changes.leads_to(home)]
            for event in report.events:
                self._resolved[event.id] = event.model_copy(update={"incident_id": incident.id})
        self._changed |= written.incidents
        self._opened |= written.opened
        if not self._overrides and (written.joined or written.withdrawn):
            announce_changes(connection, outbox.all_webhooks(connection), written.joined, written.withdrawn)

    def _tell(self, connection: Connection) -> None:
        """Alerts and webhook messages go with the last commit, so an article that is cancelled halfway sends none."""
        document = self._document
        if not self._overrides:  # a decision raises its own, once it is whole
            raise_alerts(connection, self._changed.values(), [ResolvedArticle(document, self._text, self.events())])
        homes = ((event, self._changed.get(event.incident_id or "")) for event in self._resolved.values())
        told = [(event, home) for event, home in homes if home]
        if self._overrides:
            told = [(event, home) for event, home in told if event.review == "added" and not self._formerly[event.id]]
        elif not document.is_news:
            return
        elif document.read_before:  # in part, and what was found then has been sent
            earlier = [member.incident for member in self._before if member.source != self._source]
            sent = {summary.incident.id for summary in incidents.load(connection, earlier).values()}
            told = [(event, home) for event, home in told if home.id not in sent]
        if told:
            announce_events(connection, outbox.all_webhooks(connection), document, self._text, told, self._opened)

    def _repeat_from(self, connection: Connection, cursor: list[int], has_copies: bool = True) -> None:
        """Become a source of the next batch of the original's incidents. `cursor` is emptied after the last."""
        source = self._source
        incidents.reserve(connection, 0)
        original = reports.save_copy(connection, source)
        limit = BATCH if self.is_long else 1_000_000
        numbers = reports.incidents_reported(connection, original, source.profile, cursor[0], limit)
        gained = reports.add_copies(
            connection, original, source.profile, numbers, None if has_copies else source.document_id
        )
        changes = Changes()
        changes.load(connection, gained)
        changes.write(connection, False, gained)
        cursor[:] = numbers[-1:] if len(numbers) == limit else []


class _Earlier:
    """A long document's old reports, looked up by what a new one would share with them."""

    def __init__(self, memberships: Sequence[Membership]) -> None:
        self._numbers: dict[tuple[str, ...], list[int]] = {}
        self._taken: set[int] = set()
        for member in reversed(memberships):
            for handle in _handles(member.summary.incident) if member.summary else ():
                self._numbers.setdefault(handle, []).append(member.incident)

    def take(self, batch: Sequence[Report]) -> list[int]:
        """For each report, the old one that it most likely continues."""
        taken = (self._first_free(report) for report in batch)
        return [number for number in taken if number is not None]

    def _first_free(self, report: Report) -> int | None:
        for handle in _handles(report.summary.incident):
            numbers = self._numbers.get(handle, [])
            while numbers:
                if (number := numbers.pop()) not in self._taken:
                    self._taken.add(number)
                    return number
        return None


def _handles(incident: Incident) -> list[tuple[str, ...]]:
    return [(incident.id,), (incident.modality, incident.title, incident.sentence), (incident.modality, incident.title)]


def _pinned(batch: Sequence[Report], changes: Changes, taken: set[str]) -> dict[int, Placement]:
    """By their place in the batch, the reports that go where a reviewer put them. An incident is of one kind."""
    placements = {}
    for index, report in enumerate(batch):
        if report.pin is None or report.pin in taken:
            continue
        ours = report.summary.incident
        theirs = changes.current[report.pin].incident if report.pin in changes.current else ours
        if not theirs.sources or (theirs.event_type, theirs.modality) == (ours.event_type, ours.modality):
            placements[index] = Placement(report.pin, DECIDED)
            taken.add(report.pin)
    return placements


def _are_one(connection: Connection, changes: Changes, home: str, other: str, report: Traits) -> bool:
    if not are_one(changes.current[home], changes.current[other], report):
        return False
    if rulings.pinned(connection, [home, other]):
        return False
    smaller, larger = sorted((home, other), key=lambda key: changes.current[key].incident.sources)
    return not reports.share_a_document(connection, changes.numbers[smaller], changes.numbers[larger])


def _reported(document: DocumentInfo, before: Sequence[Membership]) -> float:
    """Its publication time. A date in the future would hold the top of every list until it came."""
    now = time.time()
    if document.published and _YEAR_1000 < document.published.timestamp() < now + 86400:
        return document.published.timestamp()
    return before[0].source.reported if before else now
