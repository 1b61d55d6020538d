"""Membership: which incidents each document reports, or repeats as a copy. Writing needs the incidents' lock."""

import time
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import asdict, dataclass
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import Connection, Table, bindparam, delete, func, null, select, true, tuple_, union, update

from ...schemas.incident import Summary
from ..bulk import among, delete_rows, insert_rows, listed, replace_rows
from ..dialect import chunks, upsert
from ..packing import pack
from ..prepared import Prepared
from ..tables.decisions import rulings
from ..tables.incidents import copies, reports
from .incidents import EPOCH, summary_of

_PAGE = 20
_YEAR_1000 = -30_610_224_000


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
        return moment(self.reported)


@dataclass(frozen=True, slots=True)
class Membership:
    """One source of one incident. A copy has no summary of its own."""

    source: Source
    incident: int
    summary: Summary | None


def _of_document(table: Table, column: str = "document_id") -> Any:
    return (table.c[column] == bindparam("document")) & (table.c.profile == bindparam("of_profile"))


_FIELDS = tuple(Source.__dataclass_fields__)
_MEMBERSHIPS = select(*reports.c[_FIELDS], reports.c.incident, reports.c.summary)
_OWN = _MEMBERSHIPS.where(_of_document(reports)).order_by(reports.c.incident)
_ALL_OWN = Prepared(_OWN)
_HAS_REPORTS = select(reports.c.incident).where(_of_document(reports)).exists()
_IS_COPY = select(copies.c.source).where(_of_document(copies)).exists()
_HAS_COPIES = select(copies.c.source).where(_of_document(copies, "duplicate_of")).exists()
_PUBLISHED = Prepared(select(_HAS_REPORTS | _IS_COPY))
_COPYING = Prepared(select(_IS_COPY, _HAS_COPIES))
_ORIGINAL = select(copies.c.duplicate_of).where(_of_document(copies))
_IN_INCIDENT = reports.c.incident == bindparam("number")
_TIME_RANGE = select(
    select(func.min(reports.c.reported)).where(_IN_INCIDENT).scalar_subquery(),
    select(func.max(reports.c.reported)).where(_IN_INCIDENT).scalar_subquery(),
)
_WITH_PAST = Prepared(
    union(
        *(
            select(column, column.table.c.profile).where(among(column, "documents"))
            for column in (reports.c.document_id, copies.c.document_id, copies.c.duplicate_of, rulings.c.document_id)
        )
    )
)


def time_of(published: datetime | None, otherwise: float | None = None) -> float:
    """An article's place in time. A date in the future would hold the top of every list until it came."""
    now = time.time()
    if published and _YEAR_1000 < published.timestamp() < now + 86400:
        return published.timestamp()
    return now if otherwise is None else otherwise


def moment(seconds: float) -> datetime:
    return EPOCH + timedelta(seconds=seconds)


def has_published(connection: Connection, document_id: str, profile: str) -> bool:
    return bool(_PUBLISHED.first(connection, _which(document_id, profile))[0])


def with_past(connection: Connection, document_ids: Collection[str]) -> set[tuple[str, str]]:
    """Those that have reports, copies or rulings, or are copies, each with the profile under which that is so."""
    return {(key, profile) for key, profile in _WITH_PAST.rows(connection, {"documents": listed(document_ids)})}


def copying(connection: Connection, document_id: str, profile: str) -> tuple[bool, bool]:
    """Whether a document is a copy, and whether it has copies."""
    is_copy, has_copies = _COPYING.first(connection, _which(document_id, profile))
    return bool(is_copy), bool(has_copies)


def memberships(
    connection: Connection, document_id: str, profile: str, numbers: Collection[int] | None = None
) -> list[Membership]:
    """A document's own, in all incidents or in some."""
    which = _which(document_id, profile)
    if numbers is None:
        return [_membership(row) for row in _ALL_OWN.rows(connection, which)]
    return [_membership(row) for row in connection.execute(_OWN.where(reports.c.incident.in_(numbers)), which)]


def of_documents(connection: Connection, document_ids: Sequence[str]) -> list[Membership]:
    rows = (connection.execute(_MEMBERSHIPS.where(reports.c.document_id.in_(chunk))) for chunk in chunks(document_ids))
    return [_membership(row) for found in rows for row in found]


def summaries_of(connection: Connection, number: int, leaving: Collection[str]) -> Iterator[Summary]:
    """An incident's summaries, less some documents': a page of the earliest, then the rest from the latest back."""
    order = (reports.c.reported, reports.c.document_id)
    query = select(*order, reports.c.summary).where(reports.c.incident == number, reports.c.summary.is_not(None))
    query = query.where(reports.c.document_id.not_in(leaving)).limit(_PAGE)
    page = connection.execute(query.order_by(*order)).all()
    yield from (summary_of(row.summary) for row in page)
    if len(page) < _PAGE:
        return
    later = query.where(tuple_(*order) > tuple_(*page[-1][:2])).order_by(*(column.desc() for column in order))
    unread: Any = true()
    while page := connection.execute(later.where(unread)).all():
        yield from (summary_of(row.summary) for row in page)
        unread = tuple_(*order) < tuple_(*page[-1][:2])


def time_range(connection: Connection, number: int) -> tuple[datetime, datetime] | None:
    first, last = connection.execute(_TIME_RANGE, {"number": number}).one()
    return None if first is None else (moment(first), moment(last))


def share_a_document(connection: Connection, smaller: Collection[int], larger: Collection[int]) -> bool:
    """Whether some article reports one of these incidents and one of those."""
    other = reports.alias()
    same = (other.c.document_id == reports.c.document_id) & (other.c.profile == reports.c.profile)
    # The sum keeps the planner from starting at the larger.
    also_there = select(other.c.incident).where(same, (other.c.incident + 0).in_(larger)).exists()
    shared = select(reports.c.incident).where(reports.c.incident.in_(smaller), also_there)
    return connection.execute(shared.limit(1)).first() is not None


def add(connection: Connection, added: Sequence[Membership], story_marks: Sequence[int | None]) -> None:
    rows = [
        {field: getattr(member.source, field) for field in _FIELDS}
        | {
            "incident": member.incident,
            "summary": member.summary and pack(member.summary.model_dump_json(exclude_defaults=True)),
            "least_confidence": member.summary and member.summary.least_confidence,
            "story_mark": mark,
        }
        for member, mark in zip(added, story_marks, strict=True)
    ]
    insert_rows(connection, reports, rows)


def remove(connection: Connection, removed: Sequence[Membership]) -> None:
    keys = ((member.source.document_id, member.source.profile, member.incident) for member in removed)
    delete_rows(
        connection, reports, [dict(zip(("document_id", "profile", "incident"), key, strict=True)) for key in keys]
    )


def move(connection: Connection, old: int, new: int) -> None:
    connection.execute(update(reports).where(reports.c.incident == old).values(incident=new))


def save_copy(connection: Connection, source: Source) -> str:
    """File a document, and its own copies, as copies of their original. Returns its id."""
    named = source.duplicate_of or ""
    onward = connection.scalar(_ORIGINAL, _which(named, source.profile))
    original: str = onward if onward and onward != source.document_id else named
    replace_rows(connection, copies, [asdict(source) | {"duplicate_of": original}])
    own = (copies.c.duplicate_of == source.document_id) & (copies.c.profile == source.profile)
    connection.execute(update(copies).where(own, copies.c.document_id != original).values(duplicate_of=original))
    return original


def remove_copies(connection: Connection, document_ids: Sequence[str], profile: str | None = None) -> None:
    removal = delete(copies) if profile is None else delete(copies).where(copies.c.profile == profile)
    for chunk in chunks(document_ids):
        connection.execute(removal.where(copies.c.document_id.in_(chunk)))


def incidents_reported(connection: Connection, document_id: str, profile: str) -> list[int]:
    query = select(reports.c.incident).where(_of_document(reports), reports.c.summary.is_not(None))
    return list(connection.scalars(query, _which(document_id, profile)))


def add_copies(
    connection: Connection, original: str, profile: str, numbers: Collection[int], only: str | None = None
) -> Counter[int]:
    """Make a document's copies, or one of them, sources of some of its incidents. Returns how many each gained."""
    if not numbers:
        return Counter()
    told = (reports.c.document_id == original) & (reports.c.profile == profile) & among(reports.c.incident, "numbers")
    rows = select(*copies.c[_FIELDS], reports.c.incident, null()).join_from(copies, reports, told)
    chosen = copies.c.document_id == only if only else copies.c.duplicate_of == original
    statement = upsert(connection.dialect.name, reports)
    statement = statement.from_select(
        [*_FIELDS, "incident", "summary"], rows.where(chosen, copies.c.profile == profile)
    )
    adding = statement.on_conflict_do_nothing().returning(reports.c.incident)
    return Counter(connection.scalars(adding, {"numbers": listed(numbers)}))


def drop_copies(connection: Connection, originals: Collection[str], numbers: Collection[int]) -> Counter[int]:
    """Take these documents' copies out of some incidents. Returns how many sources each lost."""
    removal = delete(reports).where(among(reports.c.duplicate_of, "originals"), among(reports.c.incident, "numbers"))
    values = {"originals": listed(originals), "numbers": listed(numbers)}
    return Counter(connection.scalars(removal.returning(reports.c.incident), values))


def _which(document_id: str, profile: str) -> dict[str, object]:
    return {"document": document_id, "of_profile": profile}


def _membership(row: Sequence[Any]) -> Membership:
    *source, incident, summary = row
    return Membership(Source(*source), incident, summary and summary_of(summary))
