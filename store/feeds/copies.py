"""The index of copies: which stored texts may be like a new one, and which document is the original of each."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from functools import cache
from typing import Any, NamedTuple

from sqlalchemy import (
    Connection,
    Executable,
    bindparam,
    delete,
    insert,
    literal_column,
    select,
    union,
    union_all,
    update,
)

from ...schemas.feed import TextVersion
from ...schemas.value import digest
from ...schemas.work import LAST_STAGES, LIVE, SHARED, Submitted
from ..dialect import NOW
from ..prepared import Prepared
from ..tables.core import documents, extractions, records, steps, texts
from ..tables.decisions import rulings
from ..tables.feeds import version_keys, versions
from ..work.steps import discard, schedule_finish

PER_KEY = 20
CANDIDATES = 8
"""With `PER_KEY`, this bounds the work for one document whatever the store holds."""
KEEP_SECONDS = 30 * 86_400

_VERSIONS = select(
    *versions.c["document_id", "feed_id", "original", "newest", "exact", "link", "title"],
    texts.c.text,
    *versions.c["published", "stored_at", "number"],
).outerjoin_from(
    versions, texts, (texts.c.document_id == versions.c.document_id) & (texts.c.revision == versions.c.revision)
)
_IN_PROFILE = versions.c.profile == bindparam("of_profile")
_OF_DOCUMENT = _IN_PROFILE & (versions.c.document_id == bindparam("document"))
_NEWEST = _VERSIONS.where(_OF_DOCUMENT, versions.c.newest)
_BY_NUMBER = _VERSIONS.where(versions.c.number.in_(bindparam("numbers", expanding=True)), _IN_PROFILE)
_IS_ORIGINAL = versions.c.original == versions.c.document_id
_ITS_RECORD = (records.c.document_id == versions.c.document_id) & (records.c.profile == versions.c.profile)
_HAS_RESULT_OR_WILL = (
    select(records.c.number)
    .join(extractions, extractions.c.id == records.c.extraction_id)
    .where(_ITS_RECORD, (extractions.c.status + "").not_in(["failed", "cancelled"]))
    .exists()
)
_UNREAD = select(*versions.c["profile", "document_id"]).where(versions.c.unsettled, _IS_ORIGINAL, ~_HAS_RESULT_OR_WILL)
_UNREAD = _UNREAD.limit(200)
_REVIEWED = Prepared(
    select(versions.c.document_id)
    .where(_IN_PROFILE, versions.c.original == bindparam("document"), ~_IS_ORIGINAL)
    .where(select(rulings.c.number).where(rulings.c.document_id == versions.c.document_id).exists())
    .distinct()
)
_RECORDED = select(*extractions.c["profile", "document_id", "revision"]).join(
    records, (records.c.extraction_id == extractions.c.id) & (records.c.profile == bindparam("of_profile"))
)
_IS_COPY = extractions.c.duplicate_of == bindparam("document")
_COPIED = Prepared(_RECORDED.where(_IS_COPY).limit(literal_column("1")))
_EXPIRED = [
    _RECORDED.where(is_member, ~select(versions.c.number).where(_ITS_RECORD).exists())
    for is_member in (records.c.document_id == bindparam("document"), _IS_COPY)
]


class Member(NamedTuple):
    version: TextVersion
    status: str
    duplicate_of: str | None
    """What its record points at, which lags behind `version.original` until that has been read."""


def newest(connection: Connection, profile: str, document_id: str) -> TextVersion | None:
    row = connection.execute(_NEWEST, {"of_profile": profile, "document": document_id}).first()
    return TextVersion(*row[:-1]) if row else None


def candidates(connection: Connection, profile: str, sure: Sequence[int], keys: Sequence[int]) -> list[TextVersion]:
    """The texts that share most with a new one, best first. A key counts for more the fewer texts have it."""
    every = _scoped(profile, [*sure, *keys])
    hits = connection.execute(_probes(len(every)), {f"key{at}": key for at, key in enumerate(every)}).all()
    crowds = Counter(at for at, _ in hits)
    votes: defaultdict[int, float] = defaultdict(float)
    for at, number in hits:
        votes[number] += len(every) if at < len(sure) else 1 / crowds[at] ** 2
    best = sorted(votes, key=lambda number: (-votes[number], -number))[:CANDIDATES]
    if not best:
        return []
    rows = connection.execute(_BY_NUMBER, {"of_profile": profile, "numbers": best})
    return [TextVersion(*row[:-1]) for row in sorted(rows, key=lambda row: best.index(row.number))]


def has_brought(connection: Connection, profile: str, feed_id: str, original: str) -> bool:
    """Whether a feed has brought an original or a copy of it."""
    member = select(versions.c.number).where(versions.c.profile == profile, versions.c.original == original)
    return connection.scalar(member.where(versions.c.feed_id == feed_id).limit(1)) is not None


def add(connection: Connection, profile: str, version: TextVersion, submitted: Submitted, keys: Sequence[int]) -> None:
    """File a document's newest text. Its older ones stay, so that a stale copy is still known for what it is."""
    older = update(versions).where(_OF_DOCUMENT).values(newest=False, unsettled=False, original=version.original)
    connection.execute(older, {"of_profile": profile, "document": version.document_id})
    revision = select(documents.c.revision).where(documents.c.id == version.document_id).scalar_subquery()
    row = {name: value for name, value in vars(version).items() if name != "text"}
    # A text that comes back keeps its old extraction, whatever `submit` was told.
    row |= {"profile": profile, "unsettled": not submitted.is_new}
    number = connection.execute(
        insert(versions).values(revision=revision).returning(versions.c.number), row
    ).scalar_one()
    connection.execute(insert(version_keys), [{"key": key, "version": number} for key in set(_scoped(profile, keys))])


def restore(connection: Connection, profile: str, original: str) -> bool:
    """File an original's expired copies again, and itself, with no keys, so that its revision can part from them."""
    asked = {"of_profile": profile, "document": original}
    if not _COPIED.first(connection, asked):
        return False
    filed = insert(versions).values(feed_id="", original=original, newest=True, unsettled=False, exact=0, stored_at=NOW)
    expired = [row._asdict() for query in _EXPIRED for row in connection.execute(query, asked)]
    if expired:
        connection.execute(filed, expired)
    return bool(expired)


def hand_over(connection: Connection, profile: str, old: str, new: str, staying: Collection[str] = ()) -> None:
    """Make another document the original, for all but `staying`. `settle` does the rest, once it has its events."""
    moving = update(versions).where(versions.c.profile == profile, versions.c.original == old)
    moving = moving.where(versions.c.document_id.not_in(staying))
    connection.execute(moving.values(original=new, unsettled=versions.c.newest))


def leave(connection: Connection, profile: str, document_id: str) -> str | None:
    """Forget the old texts of a document that is now another article. Returns the copy that takes its place."""
    own = (versions.c.profile == profile) & (versions.c.document_id == document_id)
    _forget(connection, list(connection.scalars(select(versions.c.number).where(own))))
    others = select(versions.c.document_id).where(versions.c.profile == profile, versions.c.original == document_id)
    restored = versions.c.feed_id == ""
    heir: str | None = connection.scalar(others.order_by(restored, versions.c.number.desc()).limit(1))
    if heir:
        hand_over(connection, profile, document_id, heir)
    return heir


def forget_documents(connection: Connection, document_ids: Sequence[str]) -> None:
    _forget(
        connection, list(connection.scalars(select(versions.c.number).where(versions.c.document_id.in_(document_ids))))
    )


def of_originals(connection: Connection, document_ids: Sequence[str]) -> list[tuple[str, str]]:
    """Each copy of one of these, with that one. The index knows those whose records have yet to follow it."""
    indexed = select(*versions.c["document_id", "original"]).where(versions.c.original.in_(document_ids))
    recorded = select(*extractions.c["document_id", "duplicate_of"]).where(extractions.c.duplicate_of.in_(document_ids))
    rows = connection.execute(union(indexed, recorded.join(records, records.c.extraction_id == extractions.c.id)))
    return [(copy, original) for copy, original in rows if copy != original]


def original_of(connection: Connection, profile: str, document_id: str) -> str | None:
    """The one that a document's record is a copy of, however old."""
    query = select(extractions.c.duplicate_of).join(records, records.c.extraction_id == extractions.c.id)
    found: str | None = connection.scalar(
        query.where(records.c.document_id == document_id, records.c.profile == profile)
    )
    return found


def reviewed_copies(connection: Connection, profile: str, original: str) -> list[str]:
    return [row.document_id for row in _REVIEWED.rows(connection, {"of_profile": profile, "document": original})]


def unread_originals(connection: Connection) -> list[tuple[str, str]]:
    """The profiles and ids of some that have just failed or been cancelled, or been copied with no result."""
    return [(profile, document_id) for profile, document_id in connection.execute(_UNREAD)]


def members(connection: Connection, profile: str, original: str) -> list[Member]:
    """An original's copies that have a record, earliest first."""
    query = _VERSIONS.add_columns(*extractions.c["status", "duplicate_of"]).join(records, _ITS_RECORD)
    query = query.join(extractions, extractions.c.id == records.c.extraction_id).order_by(versions.c.number)
    query = query.where(_IN_PROFILE, versions.c.newest, versions.c.original == original, ~_IS_ORIGINAL)
    rows = connection.execute(query, {"of_profile": profile})
    return [Member(TextVersion(*row[:-3]), row.status, row.duplicate_of) for row in rows]


def mark(connection: Connection, profile: str, original: str, unsettled: bool) -> None:
    """Have an original looked at, in case it has no result, or note that it has been."""
    own = update(versions).where(_OF_DOCUMENT, versions.c.newest)
    connection.execute(own.values(unsettled=unsettled), {"of_profile": profile, "document": original})


def unsettled(connection: Connection) -> list[Any]:
    """The extractions that can now be pointed at their original, or freed from one.

    A superseded text keeps its events until the correction has its own, and a whole result until that is whole too.
    """
    return list(connection.execute(_settleable()))


def settle(connection: Connection) -> None:
    for row in unsettled(connection):
        target = None if row.original == row.document_id else row.original
        if row.duplicate_of != target and not _point(connection, row.id, row.status, target):
            continue
        same = (versions.c.number == row.number) & (versions.c.original == row.original)
        connection.execute(update(versions).where(same).values(unsettled=False))


def expire(connection: Connection, limit: int = 500) -> bool:
    """Drop some texts that are too old to be taken for a new text's original. Returns whether there may be more."""
    copy = versions.alias()
    recent = (copy.c.original == versions.c.document_id) & (copy.c.stored_at >= NOW - KEEP_SECONDS)
    is_needed = versions.c.newest & select(copy.c.number).where(recent).exists()
    old = select(versions.c.number).where(versions.c.stored_at < NOW - KEEP_SECONDS, ~is_needed)
    numbers = list(connection.scalars(old.limit(limit)))
    _forget(connection, numbers)
    return len(numbers) == limit


def _point(connection: Connection, extraction_id: str, status: str, original: str | None) -> bool:
    """Make an extraction a duplicate, or queue one that was. False if a worker has just taken it."""
    values: dict[str, Any] = {"status": "duplicate", "duplicate_of": original, "events": None, "error": None}
    if original is None:
        values |= {"status": "queued", "started_at": None, "finished_at": None, "lane": SHARED, "priority": LIVE}
    unchanged = update(extractions).where(extractions.c.id == extraction_id, extractions.c.status == status)
    if not connection.execute(unchanged.values(values)).rowcount:
        return False
    own = steps.c.extraction_id == extraction_id
    discard(connection, own & (steps.c.stage.in_(LAST_STAGES) | steps.c.finished_at.is_(None)) if original else own)
    if original:
        schedule_finish(connection, extraction_id)
    return True


def _forget(connection: Connection, numbers: Sequence[int]) -> None:
    if numbers:
        connection.execute(delete(version_keys).where(version_keys.c.version.in_(numbers)))
        connection.execute(delete(versions).where(versions.c.number.in_(numbers)))


def _scoped(profile: str, keys: Sequence[int]) -> list[int]:
    salt = int(digest("profile", profile)[:15], 16)
    return [key ^ salt for key in keys]


@cache
def _settleable() -> Executable:
    record, reading, other = records.alias(), extractions.alias(), versions.alias()
    has_status = select(reading.c.id).join_from(record, reading, reading.c.id == record.c.extraction_id)
    has_status = has_status.where(record.c.profile == versions.c.profile).correlate(versions)
    original = has_status.where(record.c.document_id == versions.c.original)
    member = has_status.join(other, other.c.document_id == record.c.document_id)
    member = member.where(other.c.original == versions.c.original, other.c.profile == versions.c.profile)
    is_done, is_partial = (reading.c.status + "" == status for status in ("done", "partial"))
    finished = original.where(is_done).exists() | (
        original.where(is_partial).exists() & ~member.where(is_done).exists()
    )
    unread = (extractions.c.status + "").in_(["failed", "cancelled"])
    unstarted = (extractions.c.status + "" == "queued") & extractions.c.started_at.is_(None)
    ended = (extractions.c.status + "").not_in(["queued", "running"])
    ready = (_IS_ORIGINAL & ~unread) | (~_IS_ORIGINAL & (unstarted | (ended & finished)))
    query = select(*versions.c["number", "document_id", "original"], *extractions.c["id", "status", "duplicate_of"])
    query = query.join_from(versions, records, _ITS_RECORD).join(
        extractions, extractions.c.id == records.c.extraction_id
    )
    return query.where(versions.c.unsettled, ready).limit(200)


@cache
def _probes(count: int) -> Executable:
    probes = (
        select(literal_column(str(at)).label("probe"), version_keys.c.version)
        .where(version_keys.c.key == bindparam(f"key{at}"))
        .order_by(version_keys.c.version.desc())
        .limit(PER_KEY)
        .subquery()
        for at in range(count)
    )
    return union_all(*map(select, probes))
