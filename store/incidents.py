"""Writing incidents. Everything here but `has_published` runs under the lock that `reserve` takes."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from datetime import UTC, datetime, timedelta
from functools import cache
from typing import Any

from sqlalchemy import (
    Connection,
    Executable,
    Table,
    bindparam,
    delete,
    func,
    insert,
    literal_column,
    null,
    select,
    union_all,
    update,
)

from ..schemas.incident import Account
from .connecting import IDLE_TRANSACTION_SECONDS
from .dialect import chunks, insert_new, upsert
from .search import index_words
from .tables.incidents import (
    copies,
    incident_bodies,
    incident_clock,
    incident_keys,
    incident_search,
    incidents,
    reports,
)

CANDIDATES_PER_KEY = 10
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


@dataclass(frozen=True, slots=True)
class Source:
    """A document under one profile."""

    document_id: str
    profile: str
    extraction_id: str
    source: str
    reported: float
    duplicate_of: str | None

    @property
    def time(self) -> datetime:
        return EPOCH + timedelta(seconds=self.reported)


@dataclass(frozen=True, slots=True)
class Report:
    """One source of one incident. A duplicate has no account of its own."""

    source: Source
    incident: int
    account: Account | None


_FIELDS = tuple(Source.__dataclass_fields__)
_RESERVE = update(incident_clock).values(change=incident_clock.c.change + bindparam("count"))
_RESERVE = _RESERVE.returning(incident_clock.c.change)


def _of_document(table: Table, column: str = "document_id") -> Any:
    return (table.c[column] == bindparam("document")) & (table.c.profile == bindparam("of_profile"))


_REPORTS = select(*reports.c[_FIELDS], reports.c.incident, reports.c.account)
_COPIES = select(*copies.c[_FIELDS], null(), null())
_HISTORY = union_all(
    _REPORTS.where(_of_document(reports)),
    _COPIES.where(_of_document(copies)),
    _COPIES.where(_of_document(copies, "duplicate_of"), copies.c.document_id != bindparam("document")),
)
_PUBLISHED = select(reports.c.incident).where(_of_document(reports)).exists()
_PUBLISHED_OR_COPY = select(_PUBLISHED | select(copies.c.source).where(_of_document(copies)).exists())
_ACCOUNTS = select(incident_bodies.c.number, incident_bodies.c.account)
_BY_NUMBER = _ACCOUNTS.where(incident_bodies.c.number.in_(bindparam("numbers", expanding=True)))
_NUMBERS = select(incidents.c.number).where(incidents.c.id.in_(bindparam("ids", expanding=True)))
_INSERT_REPORTS = insert(reports)


def has_published(connection: Connection, document_id: str, profile: str) -> bool:
    return bool(connection.scalar(_PUBLISHED_OR_COPY, {"document": document_id, "of_profile": profile}))


def allow_pause(connection: Connection, seconds: int) -> None:
    """Let this transaction be silent for longer than the store's usual limit."""
    if connection.dialect.name == "postgresql":
        limit = f"{IDLE_TRANSACTION_SECONDS + seconds}s"
        connection.execute(select(func.set_config("idle_in_transaction_session_timeout", limit, True)))


def reserve(connection: Connection, count: int) -> range:
    """Change numbers, and with them the one lock, held until commit.

    Changes therefore commit in the order of their numbers, so a reader's cursor skips none, and two workers never
    both decide that an incident is new.
    """
    last: int = connection.execute(_RESERVE, {"count": count}).scalar_one()
    return range(last - count + 1, last + 1)


def history(connection: Connection, document_id: str, profile: str) -> tuple[list[Report], Source | None, list[Source]]:
    """A document's reports, its own entry if it is a duplicate, and the documents that duplicate it."""
    rows = connection.execute(_HISTORY, {"document": document_id, "of_profile": profile}).all()
    listed = [Source(*row[:-2]) for row in rows if row.incident is None]
    own = next((each for each in listed if each.document_id == document_id), None)
    return [_report(row) for row in rows if row.incident is not None], own, [each for each in listed if each is not own]


def reports_of(connection: Connection, numbers: Sequence[int]) -> list[Report]:
    query = _REPORTS.order_by(reports.c.reported, reports.c.document_id)
    return [
        _report(row)
        for chunk in chunks(numbers)
        for row in connection.execute(query.where(reports.c.incident.in_(chunk)))
    ]


def candidates(connection: Connection, keys: Sequence[tuple[str, int]], days: int) -> dict[tuple[str, int], list[int]]:
    """For each key and day, the few latest incidents filed under that key within `days` of it."""
    found: dict[tuple[str, int], list[int]] = {key: [] for key in keys}
    for chunk in chunks(list(found), 12):
        values: dict[str, object] = {}
        for at, (key, day) in enumerate(chunk):
            values |= {f"key{at}": key, f"from{at}": day - days, f"to{at}": day + days}
        for at, number in connection.execute(_probes(len(chunk)), values):
            found[chunk[at]].append(number)
    return found


@cache
def _probes(count: int) -> Executable:
    keys = incident_keys.c
    probes = [
        select(literal_column(str(at)).label("probe"), keys.incident)
        .where(keys.key == bindparam(f"key{at}"), keys.day.between(bindparam(f"from{at}"), bindparam(f"to{at}")))
        .order_by(keys.day.desc(), keys.incident.desc())
        .limit(CANDIDATES_PER_KEY)
        .subquery()
        for at in range(count)
    ]
    return union_all(*map(select, probes))


def numbers_of(connection: Connection, incident_ids: Sequence[str]) -> list[int]:
    return [number for chunk in chunks(incident_ids) for number in connection.scalars(_NUMBERS, {"ids": chunk})]


def load(connection: Connection, numbers: Iterable[int]) -> dict[int, Account]:
    rows = (row for chunk in chunks(sorted(numbers)) for row in connection.execute(_BY_NUMBER, {"numbers": chunk}))
    return {number: Account.model_validate_json(account) for number, account in rows}


def save(connection: Connection, changed: Mapping[int, Account], changes: Iterable[int]) -> None:
    """Write incidents by number, each with the next of `changes`."""
    if not changed:
        return
    rows = [
        {
            "number": number,
            "change": change,
            "reported": account.incident.first_reported.timestamp(),
            "day": (account.incident.first_reported - EPOCH).days,
        }
        | {
            name: getattr(account.incident, name)
            for name in ("id", "profile", "event_type", "modality", "about", "confidence", "sources")
        }
        for (number, account), change in zip(changed.items(), changes, strict=True)
    ]
    bodies = [{"number": number, "account": account.model_dump_json()} for number, account in changed.items()]
    connection.execute(_replace(connection.dialect.name, incidents), rows)
    connection.execute(_replace(connection.dialect.name, incident_bodies), bodies)
    index_words(connection, {number: account.incident for number, account in changed.items()})


def file_keys(connection: Connection, keys: Sequence[tuple[str, int, int]]) -> None:
    if keys:
        rows = [{"key": key, "day": day, "incident": number} for key, day, number in keys]
        connection.execute(insert_new(connection, incident_keys), rows)


def add_reports(connection: Connection, added: Sequence[Report]) -> None:
    rows = [
        {name: getattr(each.source, name) for name in _FIELDS}
        | {"incident": each.incident, "account": each.account and each.account.model_dump_json()}
        for each in added
    ]
    if rows:
        connection.execute(_INSERT_REPORTS, rows)


def remove_reports(connection: Connection, document_ids: Sequence[str], profile: str | None = None) -> set[int]:
    """Returns the incidents that lost a source."""
    removal = delete(reports).returning(reports.c.incident)
    if profile is not None:
        removal = removal.where(reports.c.profile == profile)
    lost = (connection.scalars(removal.where(reports.c.document_id.in_(chunk))) for chunk in chunks(document_ids))
    return {number for numbers in lost for number in numbers}


def save_copies(connection: Connection, sources: Sequence[Source]) -> None:
    connection.execute(_replace(connection.dialect.name, copies), [asdict(each) for each in sources])


def remove_copies(connection: Connection, document_ids: Sequence[str], profile: str | None = None) -> None:
    removal = delete(copies) if profile is None else delete(copies).where(copies.c.profile == profile)
    for chunk in chunks(document_ids):
        connection.execute(removal.where(copies.c.document_id.in_(chunk)))


def withdrawn(connection: Connection, before: float, limit: int = 5000) -> list[int]:
    """Incidents without sources that were first reported before a time."""
    old = (incidents.c.day <= before // 86400) & (incidents.c.reported < before)
    return list(connection.scalars(select(incidents.c.number).where(old, incidents.c.sources == 0).limit(limit)))


def remove(connection: Connection, numbers: Sequence[int]) -> None:
    owners = (
        (incidents, "number"),
        (incident_bodies, "number"),
        (incident_search, "rowid"),
        (incident_keys, "incident"),
        (reports, "incident"),
    )
    for chunk in chunks(numbers):
        for table, column in owners:
            connection.execute(delete(table).where(table.c[column].in_(chunk)))


@cache
def _replace(dialect: str, table: Table) -> Executable:
    statement = upsert(dialect, table)
    rest = {
        column.name: statement.excluded[column.name]
        for column in table.c
        if not column.primary_key and column.name != "id"
    }
    return statement.on_conflict_do_update(index_elements=list(table.primary_key), set_=rest)


def _report(row: Sequence[Any]) -> Report:
    *source, incident, account = row
    return Report(Source(*source), incident, account and Account.model_validate_json(account))
