"""`rebuild`: every stored report grouped again with this release's rules.

The grouping is done aside, while the workers go on. One transaction then puts it in place, so a rebuild that is
interrupted changes nothing.
"""

import tempfile
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import IO

from ..alerts.announcing import announce_changes
from ..alerts.matching import note_rebuilt
from ..incidents.grouping.candidates import filed_under
from ..incidents.grouping.succession import Move, Succession, succeed
from ..incidents.summary.sums import amended, retired
from ..schemas.entity import Spelling
from ..schemas.errors import StoreUnavailable
from ..schemas.event import Event
from ..schemas.incident import Summary
from ..schemas.ontology import Schema
from ..store.alerts import outbox
from ..store.database import Connection, Store, allow_silence
from ..store.dialect import chunks, clock
from ..store.documents.records import events_of, stored_events
from ..store.incidents import entities, incidents, rebuilding, stories
from ..store.incidents.incidents import Revision
from ..store.incidents.rebuilding import StoredExtraction
from ..store.incidents.reports import Source
from ..store.profiles.snapshots import load_snapshot
from ..store.review import rulings
from .regrouping import Regrouping
from .removal import forget
from .resolution import Article

Progress = Callable[[int, int], object]
"""Told how many documents are done, and of how many."""

BATCH = 100
CATCH_UPS = 3
"""Rounds of taking in what the workers did meanwhile, before the last one, which holds the lock."""


@dataclass(frozen=True, slots=True)
class Rebuilt:
    documents: int
    before: int
    after: int
    """Incidents, withdrawn ones aside."""
    joined: int
    split: int


@dataclass(frozen=True, slots=True)
class _Regrouped:
    source: Source
    moves: list[Move]
    homes: tuple[str, ...]
    offset: int | None
    """Of its events in the spool. None if it has none."""
    stored_as: int
    """A hash of its stored events, which are left alone if they come out the same."""
    last_decision: int


def rebuild(store: Store, progress: Progress = lambda done, total: None) -> Rebuilt:
    with Regrouping() as scratch, tempfile.TemporaryFile() as spool:
        work = _Rebuild(store, scratch, spool)
        for _ in range(CATCH_UPS):
            with store.reading() as connection:
                sources = rebuilding.sources(connection)
            if not work.catch_up(sources, progress):
                break
        return store.run(work.put_in_place)


class _Rebuild:
    def __init__(self, store: Store, scratch: Regrouping, spool: IO[bytes]) -> None:
        self._store, self._scratch, self._spool = store, scratch, spool
        self._done: dict[tuple[str, str], _Regrouped] = {}
        self._decided: dict[tuple[str, str], int] = {}
        self._seen: tuple[int, float] | None = None
        """The last change, and the time, when the store was last read."""
        self._schema = cache(self._load_schema)

    def catch_up(self, sources: Mapping[tuple[str, str], Source], progress: Progress) -> int:
        """Bring the scratch store level with the real one. Returns how many documents that took."""
        with self._store.reading() as connection:
            seen, self._seen = self._seen, (incidents.last_change(connection), clock(connection))
            overtaken = self._done.keys() & rebuilding.finished_since(connection, *seen) if seen else set()
            self._decided = rulings.all_last_touched(connection)
            self._scratch.store.run(partial(_take_aliases, wanted=entities.decided_spellings(connection)))
        overtaken |= {key for key, done in self._done.items() if done.last_decision != self._decided.get(key, 0)}
        for key in overtaken | (self._done.keys() - sources.keys()):
            self._scratch.store.run(partial(_drop, source=self._done.pop(key).source))
        due = [source for key, source in sources.items() if key not in self._done or self._done[key].source != source]
        self._regroup(due, progress)
        if due and self._decided:
            self._regroup_strays()
        return len(due)

    def put_in_place(self, connection: Connection) -> Rebuilt:
        incidents.lock(connection)
        allow_silence(connection)
        sources = rebuilding.sources(connection)
        self.catch_up(sources, lambda *_: incidents.last_change(connection))  # so that it is not taken for stalled
        if len(self._done) < len(sources):
            raise StoreUnavailable("a document is half resolved; let a worker finish it, then rebuild again")
        old = rebuilding.incident_rows(connection)
        with self._scratch.store.reading() as fresh:
            new = {row.id: row.number for row in rebuilding.incident_rows(fresh).values() if row.sources}
            leads = incidents.all_successors(fresh)
            succession = succeed(self._moves(old, leads), new, old, rulings.pinned(fresh) & new.keys())
            renamed = succession.ids | {key: succession.ids.get(lead, "") for key, lead in leads.items()}
            rebuilding.clear_spellings(connection)
            for chunk in chunks(sorted(new.values())):
                _copy_incidents(connection, fresh, incidents.load(fresh, chunk), renamed, old)
            entities.count_spellings(connection, entities.all_spellings(fresh))
        _end_the_rest(connection, old, succession)
        stories.derive_from_marks(connection)
        note_rebuilt(connection)
        for corrected in (False, True):
            alike = [done for done in self._done.values() if bool(done.last_decision) == corrected]
            for documents in chunks(alike, 200):
                rebuilding.save_events(connection, dict(self._events(documents, renamed)), corrected)
        before = sum(bool(row.sources) for row in old.values())
        return Rebuilt(len(sources), before, len(new), len(succession.retired), succession.split)

    def _regroup(self, sources: Sequence[Source], progress: Progress = lambda done, total: None) -> None:
        for at, batch in enumerate(chunks(sorted(sources, key=_earliest_first), BATCH)):
            found = dict(self._read(batch))
            articles = [
                Article(document, self._schema(document.snapshot_id), text, events, source.reported)
                for source, (document, text, events, *_) in found.items()
            ]
            self._scratch.add_all(articles)
            for (source, stored), article in zip(found.items(), articles, strict=True):
                self._keep(source, stored, article.resolved)
            progress(at * BATCH + len(batch), len(sources))

    def _read(self, sources: Sequence[Source]) -> Iterator[tuple[Source, StoredExtraction]]:
        with self._store.reading() as connection:
            for source, stored in zip(sources, rebuilding.stored_extractions(connection, sources), strict=True):
                key = source.document_id, source.profile
                if stored:
                    if key in self._decided:
                        self._scratch.store.run(partial(rulings.copy, connection, article=key))
                    yield source, stored
                elif key in self._done:  # pruned meanwhile, or queued again
                    self._scratch.store.run(partial(_drop, source=self._done.pop(key).source))

    def _keep(self, source: Source, stored: StoredExtraction, resolved: list[Event]) -> None:
        key, were = (source.document_id, source.profile), {event.id: event.incident_id for event in stored.published}
        homes = {event.id: event.incident_id for event in resolved if event.incident_id}
        moves = [(old, home) for event_id, home in homes.items() if (old := were.get(event_id))]
        offset = self._spool.seek(0, 2) if stored.extracted or stored.published else None
        self._spool.write(stored_events(resolved).encode() + b"\n")
        decided = self._decided.get(key, 0)
        self._done[key] = _Regrouped(source, moves, tuple({*homes.values()}), offset, hash(stored.column), decided)

    def _regroup_strays(self) -> None:
        """A report that was published before all the pinned ones of its incident came before that incident existed."""
        with self._scratch.store.reading() as fresh:
            pinned = rulings.pinned(fresh)
        strays = [
            key
            for key, done in self._done.items()
            if any(old in pinned and new not in pinned for old, new in done.moves)
        ]
        sources = [self._done.pop(key).source for key in strays]
        for source in sources:
            self._scratch.store.run(partial(_drop, source=source))
        self._regroup(sources)

    def _moves(self, old: Mapping[str, rebuilding.IncidentRow], leads: Mapping[str, str]) -> Iterator[list[Move]]:
        for done in sorted(self._done.values(), key=lambda done: _earliest_first(done.source)):
            yield [(old[one].merged_into or one, leads.get(other, other)) for one, other in done.moves if one in old]

    def _events(self, chunk: Sequence[_Regrouped], renamed: Mapping[str, str]) -> Iterator[tuple[str, str]]:
        for done in chunk:
            if done.offset is not None:
                self._spool.seek(done.offset)
                events = self._spool.readline().decode().rstrip("\n")
                if any(renamed.get(key) != key for key in done.homes):
                    events = stored_events([_renamed(event, renamed) for event in events_of(events)])
                if hash(events) != done.stored_as:
                    yield done.source.extraction_id, events

    def _load_schema(self, snapshot_id: str) -> Schema:
        with self._store.reading() as connection:
            return load_snapshot(connection, snapshot_id).ontology


def _copy_incidents(
    connection: Connection,
    fresh: Connection,
    summaries: Mapping[int, Summary],
    renamed: Mapping[str, str],
    old: Mapping[str, rebuilding.IncidentRow],
) -> None:
    """One that comes out as it was keeps its place in the stream of changes."""
    ids = {number: renamed[summary.incident.id] for number, summary in summaries.items()}
    stored = incidents.load(connection, [old[key].number for key in ids.values() if key in old])
    alone = rebuilding.only_reports(fresh, list(summaries))
    revisions, changes, numbers = [], [], {}
    for (number, summary), change in zip(summaries.items(), incidents.reserve(connection, len(summaries)), strict=True):
        is_its_report = number in alone and summary.incident.id == ids[number]
        summary = amended(summary, id=ids[number])
        was = old.get(ids[number])
        numbers[number] = was.number if was else change
        revisions.append(Revision(numbers[number], summary, filed_under(summary), is_its_report=is_its_report))
        changes.append(was.change if was and stored[was.number].incident == summary.incident else change)
    rebuilding.empty(connection, list(stored))
    incidents.save(connection, revisions, changes)
    rebuilding.copy_reports(fresh, connection, numbers)


def _end_the_rest(connection: Connection, old: Mapping[str, rebuilding.IncidentRow], succession: Succession) -> None:
    """An old incident that nothing continues leads to its successor, or is withdrawn if it has none."""
    kept = set(succession.ids.values())
    ended = [row.number for key, row in old.items() if key not in kept and (row.sources or key in succession.retired)]
    webhooks = outbox.all_webhooks(connection)
    for chunk in chunks(ended):
        revisions = []
        for number, summary in incidents.load(connection, chunk).items():
            if successor := succession.retired.get(summary.incident.id):
                incidents.retire(connection, number, summary.incident.id, successor)
            left = retired(summary, successor) if successor else amended(summary, sources=0, mentions=0)
            revisions.append(Revision(number, left, ()))
        rebuilding.empty(connection, chunk)
        incidents.save(connection, revisions, incidents.reserve(connection, len(revisions)))
        gone = [revision.summary.incident for revision in revisions]
        joined = [incident for incident in gone if incident.merged_into]
        announce_changes(connection, webhooks, joined, [incident for incident in gone if not incident.merged_into])


def _take_aliases(scratch: Connection, wanted: Mapping[Spelling, int]) -> None:
    changes = Counter(wanted)
    changes.subtract(entities.decided_spellings(scratch))
    entities.count_spellings(scratch, changes)


def _drop(connection: Connection, source: Source) -> None:
    forget(connection, [source.document_id], profile=source.profile)


def _earliest_first(source: Source) -> tuple[bool, float, str]:
    return source.duplicate_of is not None, source.reported, source.document_id


def _renamed(event: Event, renamed: Mapping[str, str]) -> Event:
    return event.model_copy(update={"incident_id": renamed.get(event.incident_id or "")})
