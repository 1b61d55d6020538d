"""A set of changes to incidents, gathered in memory and written together."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from ..incidents.grouping.candidates import filed_under
from ..incidents.summary.sums import add, amended, retired, without
from ..schemas.entity import Spelling
from ..schemas.incident import Incident, Summary
from ..store.database import Connection
from ..store.incidents import entities, incidents, reports, stories
from ..store.incidents.incidents import Revision
from ..store.incidents.reports import Membership, Source

_UNWRITTEN = 2**62
"""Above every stored incident's number."""


class _Added(NamedTuple):
    source: Source
    incident_id: str
    summary: Summary
    is_old: bool
    """Whether the incident is too old to be the article's news."""


class Changes:
    """Needs the lock of the profiles concerned. After `write` it is spent."""

    def __init__(self) -> None:
        self.current: dict[str, Summary] = {}
        """By id, those loaded or made, as changed so far. One that has no summary left has zero sources."""
        self.numbers: dict[str, int] = {}
        self.ids: dict[int, str] = {}
        """A new incident has a provisional number, in the same order as the one that it will get."""
        self.latest: dict[str, int | None] = {}
        """Those that the present article has changed, each with the sources that it had. None if it is new."""
        self._stored: dict[str, Summary] = {}
        self._touched: set[str] = set()
        self._removed: list[Membership] = []
        self._added: list[_Added] = []
        self._joins: dict[str, str] = {}
        self._leads: set[tuple[str, str]] = set()
        """Each incident that lost the report which gave it its sentence, with that report's document."""
        self._followed: set[str] = set()
        """The documents that may have copies, which go where they go."""
        self._copy: tuple[Source, str, list[int]] | None = None
        """A copy, with its original and that one's incidents."""

    def load(self, connection: Connection, numbers: Iterable[int], ids: Collection[str] = ()) -> None:
        for number, summary in incidents.load(connection, set(numbers) - self.ids.keys(), ids).items():
            if number not in self.ids:
                incident_id = summary.incident.id
                self._stored[incident_id] = self.current[incident_id] = summary
                self.numbers[incident_id], self.ids[number] = number, incident_id

    def next_article(self) -> None:
        self.latest = {}

    def retract(self, connection: Connection, memberships: Sequence[Membership]) -> None:
        """Only before anything is added, since it reads the incidents' other reports from the store."""
        self.load(connection, (member.incident for member in memberships))
        self._removed += memberships
        leaving: dict[int, dict[str, Summary]] = {}
        for member in memberships:
            self._touched.add(self.ids[member.incident])
            self._followed.add(member.source.document_id)
            if member.summary:
                leaving.setdefault(member.incident, {})[member.source.document_id] = member.summary
        for number, summaries in leaving.items():
            known, rest = self.current[self.ids[number]], None
            for document_id, summary in summaries.items():
                if summary.incident.sentence == known.incident.sentence:
                    self._leads.add((self.ids[number], document_id))
            if known.incident.sources > len(summaries):
                rest = without(known, list(summaries.values()), reports.summaries_of(connection, number, summaries))
            self._set(self.ids[number], rest or amended(known, sources=0, mentions=0))

    def report(self, source: Source, incident_id: str, summary: Summary) -> None:
        """A report that led its incident and is published again still leads, so that the title and sentence stay."""
        known = self.current.get(incident_id)
        if not (known and known.incident.sources):
            total = summary if summary.incident.id == incident_id else amended(summary, id=incident_id)
        elif (incident_id, source.document_id) in self._leads:
            total = add(amended(summary, id=incident_id), known)
        else:
            total = add(known, summary)
        self._set(incident_id, total)
        is_old = stories.is_old(source.reported, total.incident.first_reported.timestamp())
        self._added.append(_Added(source, incident_id, summary, is_old))

    def join(self, one: str, other: str) -> None:
        """The larger keeps its id, so that a report is seldom moved; of equals, the older."""
        sizes = {key: self.latest.get(key, self.current[key].incident.sources) or 0 for key in (one, other)}
        keeper, joiner = sorted(sizes, key=lambda key: (-sizes[key], self.numbers[key]))
        self._set(keeper, add(self.current[keeper], self.current[joiner]))
        self._set(joiner, retired(self.current[joiner], keeper))
        self._joins = {old: keeper if new == joiner else new for old, new in self._joins.items()} | {joiner: keeper}

    def leads_to(self, incident_id: str) -> str:
        return self._joins.get(incident_id, incident_id)

    def share_a_document(self, connection: Connection, one: str, other: str) -> bool:
        """Whether some article reports both incidents, and so has told them apart."""
        pair = sorted((one, other), key=lambda key: self.current[key].incident.sources)
        ours, theirs = ({key, *(old for old, new in self._joins.items() if new == key)} for key in pair)
        added = ({row.source for row in self._added if row.incident_id in parts} for parts in (ours, theirs))
        smaller, larger = ([self.numbers[key] for key in parts] for parts in (ours, theirs))
        return bool(set.intersection(*added)) or reports.share_a_document(connection, smaller, larger)

    def follow_copies(self, connection: Connection, source: Source) -> str | None:
        """Let the copies of the only article go where it goes. If it is a copy itself, this returns its original."""
        was_copy, has_copies = reports.copying(connection, source.document_id, source.profile)
        self._followed = {source.document_id} if has_copies else set()
        if not source.duplicate_of:
            if was_copy:
                reports.remove_copies(connection, [source.document_id], source.profile)
            return None
        original = reports.save_copy(connection, source)
        numbers = reports.incidents_reported(connection, original, source.profile)
        self.load(connection, numbers)
        self._touched.update(self.ids[number] for number in numbers)
        self._copy = source, original, numbers
        return original

    def write(self, connection: Connection) -> dict[str, Incident]:
        """Returns every incident that changed, as it now stands. This takes the store-wide lock."""
        # An article's new incidents are numbered in the order of its text, which a story keeps.
        ordered = dict.fromkeys([*(row.incident_id for row in self._added), *sorted(self._touched)])
        if not ordered:
            return {}
        changes = dict(zip(ordered, incidents.reserve(connection, len(ordered)), strict=True))
        numbers = {key: self.numbers[key] if key in self._stored else change for key, change in changes.items()}
        reports.remove(connection, self._removed)
        added = [Membership(row.source, numbers[row.incident_id], row.summary) for row in self._added]
        marks = stories.Marks(connection, added, [row.is_old for row in self._added], self._removed)
        reports.add(connection, added, marks.of_added)
        sources, retimed = self._count_sources(connection, numbers, added)
        alone = {row.incident_id for row in self._added if self.current[row.incident_id] is row.summary}
        revisions = [
            self._revision(connection, key, number, sources[number], number in retimed, key in alone)
            for key, number in numbers.items()
        ]
        incidents.save(connection, revisions, changes.values())
        for joiner, keeper in self._joins.items():
            incidents.retire(connection, numbers[joiner], joiner, keeper)
        marks.relink({numbers[key] for pair in self._joins.items() for key in pair})
        entities.count_spellings(connection, self._spellings())
        return {revision.summary.incident.id: revision.summary.incident for revision in revisions}

    def _set(self, incident_id: str, summary: Summary) -> None:
        known = self.current.get(incident_id)
        if known is None:
            number = self.numbers[incident_id] = _UNWRITTEN + len(self.numbers)
            self.ids[number] = incident_id
        self.latest.setdefault(incident_id, known.incident.sources if known else None)
        self.current[incident_id] = summary
        self._touched.add(incident_id)

    def _count_sources(
        self, connection: Connection, numbers: dict[str, int], added: Sequence[Membership]
    ) -> tuple[Counter[int], Collection[int]]:
        """Moves copies and what was joined. Also returns the incidents whose first and last times may differ."""
        old, new = Counter(member.incident for member in self._removed), Counter(member.incident for member in added)
        copies: Counter[int] = Counter()
        # A document that stays in its incident leaves its copies be, however many they are.
        if self._followed and (left := old.keys() - new.keys()):
            copies.subtract(reports.drop_copies(connection, self._followed, left))
        if self._followed and (entered := new.keys() - old.keys()):
            copies.update(reports.add_copies(connection, added[0].source.document_id, added[0].source.profile, entered))
        if self._copy:
            source, original, repeated = self._copy
            only = None if self._followed else source.document_id
            copies.update(reports.add_copies(connection, original, source.profile, repeated, only))
        sources = Counter({number: new[number] - old[number] + copies[number] for number in numbers.values()})
        sources.update({numbers[key]: self._stored[key].incident.sources for key in numbers if key in self._stored})
        for joiner, keeper in self._joins.items():
            reports.move(connection, numbers[joiner], numbers[keeper])
            sources[numbers[keeper]] += sources.pop(numbers[joiner])
        return sources, {*old, *copies}

    def _revision(
        self, connection: Connection, incident_id: str, number: int, sources: int, retime: bool, is_alone: bool
    ) -> Revision:
        summary, stored = self.current[incident_id], self._stored.get(incident_id)
        is_alone = is_alone and sources == 1
        if summary.incident.sources != sources:
            summary = amended(summary, sources=sources)
        if retime and sources and not is_alone and (times := reports.time_range(connection, number)):
            summary = amended(summary, first_reported=times[0], last_reported=times[1])
        old_keys, old_entities = (filed_under(stored), incidents.entities_of(stored)) if stored else (set(), {})
        return Revision(number, summary, filed_under(summary), old_keys, old_entities, is_alone)

    def _spellings(self) -> Counter[Spelling]:
        counts = Counter(spelling for row in self._added for spelling in row.summary.spellings)
        counts.subtract(spelling for member in self._removed if member.summary for spelling in member.summary.spellings)
        return counts
