"""A set of changes to incidents: worked out with no lock held, then written in one short transaction."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from ..incidents.grouping.candidates import filed_under
from ..incidents.summary.sums import add, amended, retired, without
from ..schemas.entity import Spelling
from ..schemas.incident import Incident, Summary
from ..store.database import Connection
from ..store.incidents import entities, incidents, reports, stories
from ..store.incidents.incidents import Revision
from ..store.incidents.reports import Membership, Source


@dataclass(frozen=True, slots=True)
class ChangedIncidents:
    """What a set of changes came to."""

    incidents: dict[str, Incident]
    """Every incident that changed, as it now stands."""
    opened: set[str]
    withdrawn: list[Incident]
    joined: list[Incident]
    """Those that became part of another."""


class Changes:
    """Incidents go by their ids here, since a new one gets its number only when it is written."""

    def __init__(self) -> None:
        self.current: dict[str, Summary] = {}
        """Those loaded or made, as changed so far. One that has no summary left has zero sources."""
        self.numbers: dict[str, int] = {}
        self.ids: dict[int, str] = {}
        self._stored: dict[str, Summary] = {}
        self._removed: list[Membership] = []
        self._added: list[tuple[Source, str, Summary]] = []
        self._joins: dict[str, str] = {}
        self._leads: set[tuple[str, str]] = set()
        """Each incident that lost the report which gave it its sentence, with that report's document."""

    def load(self, connection: Connection, numbers: Iterable[int]) -> None:
        for number, summary in incidents.load(connection, set(numbers) - self.ids.keys()).items():
            incident_id = summary.incident.id
            self._stored[incident_id] = self.current[incident_id] = summary
            self.numbers[incident_id], self.ids[number] = number, incident_id

    def retract(self, connection: Connection, memberships: Sequence[Membership]) -> None:
        self.load(connection, (member.incident for member in memberships))
        self._removed += memberships
        leaving: dict[int, dict[str, Summary]] = {}
        for member in memberships:
            if member.summary:
                leaving.setdefault(member.incident, {})[member.source.document_id] = member.summary
        for number, summaries in leaving.items():
            known = self.current[self.ids[number]]
            for document_id, summary in summaries.items():
                if summary.incident.sentence == known.incident.sentence:
                    self._leads.add((self.ids[number], document_id))
            alone = known.incident.sources <= len(summaries)
            rest = (
                None
                if alone
                else without(known, list(summaries.values()), reports.summaries_of(connection, number, list(summaries)))
            )
            self.current[self.ids[number]] = rest or amended(known, sources=0, mentions=0)

    def report(self, source: Source, incident_id: str, summary: Summary) -> None:
        """A report that led its incident and is published again still leads, so that the title and sentence stay."""
        known = self.current.get(incident_id)
        if not (known and known.incident.sources):
            self.current[incident_id] = amended(summary, id=incident_id)
        elif (incident_id, source.document_id) in self._leads:
            self.current[incident_id] = add(amended(summary, id=incident_id), known)
        else:
            self.current[incident_id] = add(known, summary)
        self._added.append((source, incident_id, summary))

    def join(self, one: str, other: str) -> str:
        """The larger keeps its id, so that a report is seldom moved; of equals, the older."""
        keeper, joiner = sorted((one, other), key=lambda key: (-self._stored[key].incident.sources, self.numbers[key]))
        self.current[keeper] = add(self.current[keeper], self.current[joiner])
        self.current[joiner] = retired(self.current[joiner], keeper)
        self._joins = {old: keeper if new == joiner else new for old, new in self._joins.items()} | {joiner: keeper}
        return keeper

    def leads_to(self, incident_id: str) -> str:
        return self._joins.get(incident_id, incident_id)

    def write(self, connection: Connection, with_copies: bool, gained: Counter[int] | None = None) -> ChangedIncidents:
        """Needs the lock. It leaves this object as it was, so that a transaction can be tried again.

        `with_copies`: the documents may have copies, which follow them. `gained`: copies already added, by incident.
        """
        touched = {*(self.ids[member.incident] for member in self._removed), *self._joins, *self._joins.values()}
        touched |= {self.ids[number] for number in gained or ()}
        # An article's new incidents are numbered in the order of its text, which a story keeps.
        ordered = dict.fromkeys([*(incident_id for _, incident_id, _ in self._added), *sorted(touched)])
        changes = dict(zip(ordered, incidents.reserve(connection, len(ordered)), strict=True))
        numbers = {incident_id: self.numbers.get(incident_id, change) for incident_id, change in changes.items()}
        sources, retimed = self._write_memberships(connection, numbers, with_copies, gained or Counter())
        revisions = [
            self._revision(connection, incident_id, number, sources[number], number in retimed)
            for incident_id, number in numbers.items()
        ]
        incidents.save(connection, revisions, changes.values())
        for joiner, keeper in self._joins.items():
            incidents.retire(connection, numbers[joiner], joiner, keeper)
        self._relink(connection, numbers)
        entities.count_spellings(connection, self._spellings())
        written = {revision.summary.incident.id: revision.summary.incident for revision in revisions}
        ended = [written[key] for key in ordered if not written[key].sources and self._stored[key].incident.sources]
        return ChangedIncidents(
            written,
            ordered.keys() - self._stored.keys(),
            [incident for incident in ended if not incident.merged_into],
            [incident for incident in ended if incident.merged_into],
        )

    def _write_memberships(
        self, connection: Connection, numbers: dict[str, int], with_copies: bool, gained: Counter[int]
    ) -> tuple[Counter[int], Collection[int]]:
        """Returns each incident's number of sources, and the incidents whose first and last times need looking up."""
        added = [Membership(source, numbers[key], summary) for source, key, summary in self._added]
        reports.remove(connection, self._removed)
        reports.add(connection, added)
        old, new = Counter(member.incident for member in self._removed), Counter(member.incident for member in added)
        copies = Counter(gained)
        # A document that stays in its incident leaves its copies be, however many they are.
        if with_copies and (left := [number for number in old if number not in new]):
            originals = {member.source.document_id for member in self._removed}
            copies.subtract(reports.drop_copies(connection, originals, left))
        if with_copies and added:
            entered = [number for number in new if number not in old]
            copies.update(reports.add_copies(connection, added[0].source.document_id, added[0].source.profile, entered))
        sources = Counter({number: new[number] - old[number] + copies[number] for number in numbers.values()})
        sources.update({numbers[key]: self._stored[key].incident.sources for key in numbers if key in self._stored})
        for joiner, keeper in self._joins.items():
            reports.move(connection, numbers[joiner], numbers[keeper])
            sources[numbers[keeper]] += sources.pop(numbers[joiner])
        return sources, {*old, *copies, *(numbers[keeper] for keeper in self._joins.values())}

    def _relink(self, connection: Connection, numbers: dict[str, int]) -> None:
        sources = [*(member.source for member in self._removed), *(source for source, _, _ in self._added)]
        joined = (numbers[key] for pair in self._joins.items() for key in pair)
        loosened = {*(member.incident for member in self._removed), *joined}
        stories.relink(connection, {source.document_id for source in sources}, loosened)

    def _revision(self, connection: Connection, incident_id: str, number: int, sources: int, retime: bool) -> Revision:
        summary = amended(self.current[incident_id], sources=sources)
        if retime and sources and (times := reports.time_range(connection, number)):
            summary = amended(summary, first_reported=times[0], last_reported=times[1])
        if (stored := self._stored.get(incident_id)) is None:
            return Revision(number, summary, filed_under(summary))
        return Revision(number, summary, filed_under(summary), filed_under(stored), incidents.entities_of(stored))

    def _spellings(self) -> Counter[Spelling]:
        counts = Counter(spelling for _, _, summary in self._added for spelling in summary.spellings)
        counts.subtract(spelling for member in self._removed if member.summary for spelling in member.summary.spellings)
        return counts
