"""A finished document's events become incidents and webhook messages, in the transaction that finishes it."""

import time
from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import datetime

from ..delivery.messages import message_body
from ..incidents.accounts import account_of, add, add_copy, amended, recount
from ..incidents.grouping import Group, group_mentions
from ..incidents.matching import NEWS_DAYS, keys_of
from ..incidents.placement import Arrival, place
from ..schemas.event import Event
from ..schemas.incident import Account, Incident
from ..schemas.ontology import Schema
from ..schemas.value import digest
from ..schemas.work import Finishing
from ..store import incidents, outbox
from ..store.database import Connection
from ..store.incidents import Report, Source

_MANY_EVENTS = 200  # merging a book takes longer than PostgreSQL lets a transaction be silent
_YEAR_1000 = -30_610_224_000


def publish(
    connection: Connection, finished: Finishing, schema: Schema, text: str, events: Sequence[Event]
) -> list[Event]:
    """Replace whatever the document said before under this profile. Returns the events with their incidents' ids.

    This takes a store-wide lock until the commit, so the caller must wait for no other row afterwards.
    """
    speaks = events or finished.duplicate_of
    if not (speaks or incidents.has_published(connection, finished.document_id, finished.profile)):
        return list(events)
    if len(events) > _MANY_EVENTS:
        incidents.allow_pause(connection, len(events) // 20)
    groups = [] if finished.duplicate_of else group_mentions(events, schema, text)
    now = time.time()
    stated = finished.published.timestamp() if finished.published else None
    # A date in the future would hold the top of every list until it came.
    dated = stated if stated is not None and _YEAR_1000 < stated < now + 86400 else None
    reported = now if dated is None else dated
    source = Source(
        finished.document_id, finished.profile, finished.extraction_id, finished.source, reported, finished.duplicate_of
    )
    accounts = [
        account_of(group, schema.name, source.profile, source.document_id, text, source.time) for group in groups
    ]

    merger = _Merger(connection, len(groups))
    before, own_copy, copies = incidents.history(connection, source.document_id, source.profile)
    if dated is None and before:
        source = replace(source, reported=before[0].source.reported)
        accounts = [amended(each, first_reported=source.time, last_reported=source.time) for each in accounts]
    if before:
        merger.retract(
            incidents.remove_reports(connection, [each.document_id for each in (source, *copies)], source.profile)
        )
    if source.duplicate_of:
        merger.repeat([source, *copies], source.duplicate_of)
        merger.save()
        return list(events)
    if own_copy:
        incidents.remove_copies(connection, [source.document_id], source.profile)
    placed = merger.merge(source, groups, accounts, before)
    merger.copy(copies, [number for number, _ in placed])
    merger.save()

    homes = {
        event.id: (merger.known[number].incident, opened)
        for group, (number, opened) in zip(groups, placed, strict=True)
        for event in group.events
    }
    published = [event.model_copy(update={"incident_id": homes[event.id][0].id}) for event in events]
    if published and finished.purpose != "rerun":  # old news is not announced again
        _announce(connection, finished, text, published, homes)
    return published


def _announce(
    connection: Connection, finished: Finishing, text: str, events: list[Event], homes: dict[str, tuple[Incident, bool]]
) -> None:
    messages = []
    restored = [finished.restorations] if finished.restorations else []  # a text that comes back is news again
    for webhook in outbox.all_webhooks(connection):
        told: set[str] = set()
        for event in filter(webhook.wants, events):
            incident, opened = homes[event.id]
            message_id = digest(webhook.id, finished.extraction_id, event.id, *restored)
            body = message_body(message_id, event, incident, opened and incident.id not in told, finished, text)
            messages.append((message_id, webhook.id, body))
            told.add(incident.id)
    outbox.enqueue(connection, messages)


def forget(connection: Connection, document_ids: Sequence[str]) -> None:
    """Take pruned documents out of their incidents, and drop those left with no source. Locks as `publish` does."""
    merger = _Merger(connection, 0)
    incidents.remove_copies(connection, document_ids)
    merger.retract(incidents.remove_reports(connection, document_ids))
    emptied = [number for number, account in merger.known.items() if not account.incident.sources]
    incidents.remove(connection, emptied)
    merger.changed.difference_update(emptied)
    merger.save()


def forget_history(connection: Connection, before: float) -> None:
    """Drop withdrawn incidents and delivered messages older than a time. Messages still owed are never dropped."""
    outbox.remove_delivered(connection, before)
    incidents.reserve(connection, 0)
    incidents.remove(connection, incidents.withdrawn(connection, before))


class _Merger:
    """The incidents that one transaction reads and changes. Making one takes the lock."""

    def __init__(self, connection: Connection, expected: int) -> None:
        self._connection = connection
        self._changes = incidents.reserve(connection, expected)
        self._reports: list[Report] = []
        self._keys: list[tuple[str, int, int]] = []
        self.known: dict[int, Account] = {}
        self.changed: set[int] = set()

    def retract(self, numbers: Collection[int]) -> None:
        """Add up again the incidents whose reports were removed."""
        self._load(numbers)
        remaining: dict[int, list[Account | datetime]] = {number: [] for number in numbers}
        for report in incidents.reports_of(self._connection, sorted(numbers)):
            remaining[report.incident].append(report.account or report.source.time)
        for number, sources in remaining.items():
            self._set(number, recount(self.known[number], sources))

    def repeat(self, copies: list[Source], original: str) -> None:
        """Make documents duplicates of another, or of the one that it duplicates in turn."""
        profile = copies[0].profile
        reports, onward, _ = incidents.history(self._connection, original, profile)
        if onward and onward.duplicate_of and onward.duplicate_of != copies[0].document_id:
            original = onward.duplicate_of
        copies = [replace(each, duplicate_of=original) for each in copies]
        incidents.save_copies(self._connection, copies)
        self.copy(copies, [report.incident for report in reports])

    def copy(self, copies: Sequence[Source], numbers: Sequence[int]) -> None:
        self._load(numbers)
        for source in copies:
            for number in numbers:
                self._set(number, add_copy(self.known[number], source.time))
                self._reports.append(Report(source, number, None))

    def merge(
        self, source: Source, groups: Sequence[Group], accounts: Sequence[Account], before: Sequence[Report]
    ) -> list[tuple[int, bool]]:
        """For each account, its incident's number and whether the incident is new."""
        keys = [keys_of(account, group.event_type) for group, account in zip(groups, accounts, strict=True)]
        found = incidents.candidates(self._connection, [key for own in keys for key in own], NEWS_DAYS)
        # A text that was revised and then restored finds its withdrawn incidents by their ids.
        namesakes = incidents.numbers_of(self._connection, [account.incident.id for account in accounts])
        self._load({*namesakes, *(number for numbers in found.values() for number in numbers)})
        ids = {number: account.incident.id for number, account in self.known.items()}
        numbers = {incident_id: number for number, incident_id in ids.items()}
        arrivals = [
            Arrival(account, group.event_type, sorted({ids[number] for key in own for number in found[key]}))
            for group, account, own in zip(groups, accounts, keys, strict=True)
        ]
        told = {ids[report.incident]: report.account for report in before if report.account}
        chosen = place(arrivals, {ids[number]: account for number, account in self.known.items()}, told)
        # An id that is in use stays with its incident; that of a withdrawn one is taken up again.
        taken = {*chosen, *(ids[number] for number, account in self.known.items() if account.incident.sources)}
        id_of: dict[int, str] = {}
        for group, account, choice, fresh in zip(groups, accounts, chosen, self._changes, strict=True):
            own_id = account.incident.id
            id_of[id(group)] = choice or (digest(own_id, fresh) if own_id in taken else own_id)
            taken.add(id_of[id(group)])
        placed = []
        for group, account, own, fresh in zip(groups, accounts, keys, self._changes, strict=True):
            incident_id = id_of[id(group)]
            account = amended(account, id=incident_id, about=id_of.get(id(group.about)))
            number = numbers.get(incident_id, fresh)
            known = self.known.get(number)
            self._set(number, add(known, account) if known and known.incident.sources else account)
            self._reports.append(Report(source, number, account))
            self._keys += [(key, day, number) for key, day in own]
            placed.append((number, known is None))
        return placed

    def save(self) -> None:
        changed = {number: self.known[number] for number in sorted(self.changed)}
        enough = len(changed) == len(self._changes)
        incidents.save(
            self._connection, changed, self._changes if enough else incidents.reserve(self._connection, len(changed))
        )
        incidents.add_reports(self._connection, self._reports)
        incidents.file_keys(self._connection, self._keys)

    def _load(self, numbers: Collection[int]) -> None:
        self.known |= incidents.load(self._connection, set(numbers) - self.known.keys())

    def _set(self, number: int, account: Account) -> None:
        self.known[number] = account
        self.changed.add(number)
