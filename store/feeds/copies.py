"""The index of stories: which stored texts may be like a new one, and which document carries each story."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from typing import Any

from sqlalchemy import (
    Connection,
    Executable,
    bindparam,
    delete,
    insert,
    literal_column,
    select,
    union_all,
    update,
)

from ...schemas.feed import StoryVersion
from ...schemas.value import digest
from ...schemas.work import LAST_STAGES, LIVE, SHARED, Submitted
from ..dialect import NOW
from ..tables.core import documents, extractions, records, steps, texts
from ..tables.feeds import stories, story_keys
from ..work.steps import schedule_finish

PER_KEY = 20
CANDIDATES = 8
"""With `PER_KEY`, this bounds the work for one document whatever the store holds."""
KEEP_SECONDS = 30 * 86_400

_TELLINGS = select(
    *stories.c["document_id", "feed_id", "carrier", "newest", "exact", "link", "title"],
    texts.c.text,
    *stories.c["published", "stored_at", "number"],
).outerjoin_from(
    stories, texts, (texts.c.document_id == stories.c.document_id) & (texts.c.revision == stories.c.revision)
)
_IN_PROFILE = stories.c.profile == bindparam("of_profile")
_OF_DOCUMENT = _IN_PROFILE & (stories.c.document_id == bindparam("document"))
_NEWEST = _TELLINGS.where(_OF_DOCUMENT, stories.c.newest)
_BY_NUMBER = _TELLINGS.where(stories.c.number.in_(bindparam("numbers", expanding=True)), _IN_PROFILE)


def newest(connection: Connection, profile: str, document_id: str) -> StoryVersion | None:
    row = connection.execute(_NEWEST, {"of_profile": profile, "document": document_id}).first()
    return StoryVersion(*row[:-1]) if row else None


def candidates(connection: Connection, profile: str, sure: Sequence[int], keys: Sequence[int]) -> list[StoryVersion]:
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
    return [StoryVersion(*row[:-1]) for row in sorted(rows, key=lambda row: best.index(row.number))]


def has_brought(connection: Connection, profile: str, feed_id: str, carrier: str) -> bool:
    """Whether a feed has brought a story."""
    member = select(stories.c.number).where(stories.c.profile == profile, stories.c.carrier == carrier)
    return connection.scalar(member.where(stories.c.feed_id == feed_id).limit(1)) is not None


def add(connection: Connection, profile: str, version: StoryVersion, submitted: Submitted, keys: Sequence[int]) -> None:
    """File a document's newest text. Its older ones stay, so that a stale copy is still known for what it is."""
    older = update(stories).where(_OF_DOCUMENT).values(newest=False, unsettled=False, carrier=version.carrier)
    connection.execute(older, {"of_profile": profile, "document": version.document_id})
    revision = select(documents.c.revision).where(documents.c.id == version.document_id).scalar_subquery()
    row = {name: value for name, value in vars(version).items() if name != "text"}
    # A text that comes back keeps its old extraction, whatever `submit` was told.
    row |= {"profile": profile, "unsettled": not submitted.is_new}
    number = connection.execute(insert(stories).values(revision=revision).returning(stories.c.number), row).scalar_one()
    connection.execute(insert(story_keys), [{"key": key, "story": number} for key in set(_scoped(profile, keys))])


def hand_over(connection: Connection, profile: str, old: str, new: str) -> None:
    """Let another document carry a story. `settle` does the rest, once that document has its events."""
    members = update(stories).where(stories.c.profile == profile, stories.c.carrier == old)
    connection.execute(members.values(carrier=new, unsettled=stories.c.newest))


def leave(connection: Connection, profile: str, document_id: str) -> str | None:
    """Forget the old texts of a document that now tells another story. Returns the duplicate that takes its place."""
    own = (stories.c.profile == profile) & (stories.c.document_id == document_id)
    _forget(connection, list(connection.scalars(select(stories.c.number).where(own))))
    others = select(stories.c.document_id).where(stories.c.profile == profile, stories.c.carrier == document_id)
    heir: str | None = connection.scalar(others.order_by(stories.c.number.desc()).limit(1))
    if heir:
        hand_over(connection, profile, document_id, heir)
    return heir


def forget_documents(connection: Connection, document_ids: Sequence[str]) -> None:
    _forget(
        connection, list(connection.scalars(select(stories.c.number).where(stories.c.document_id.in_(document_ids))))
    )


def unsettled(connection: Connection) -> list[Any]:
    """The extractions that can now be pointed at their story's carrier, or freed from one.

    A superseded text keeps its events until the correction has its own, so a failed correction withdraws nothing.
    """
    return list(connection.execute(_settleable()))


def settle(connection: Connection) -> None:
    for row in unsettled(connection):
        original = None if row.carrier == row.document_id else row.carrier
        if row.duplicate_of != original and not _point(connection, row.id, row.status, original):
            continue
        same = (stories.c.number == row.number) & (stories.c.carrier == row.carrier)
        connection.execute(update(stories).where(same).values(unsettled=False))


def expire(connection: Connection, limit: int = 500) -> bool:
    """Drop some texts that are too old to be taken for a new story's copy. Returns whether there may be more."""
    old = select(stories.c.number).where(stories.c.stored_at < NOW - KEEP_SECONDS).limit(limit)
    numbers = list(connection.scalars(old))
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
    stale = delete(steps).where(steps.c.extraction_id == extraction_id)
    connection.execute(stale.where(steps.c.stage.in_(LAST_STAGES)) if original else stale)
    if original:
        schedule_finish(connection, extraction_id)
    return True


def _forget(connection: Connection, numbers: Sequence[int]) -> None:
    if numbers:
        connection.execute(delete(story_keys).where(story_keys.c.story.in_(numbers)))
        connection.execute(delete(stories).where(stories.c.number.in_(numbers)))


def _scoped(profile: str, keys: Sequence[int]) -> list[int]:
    salt = int(digest("profile", profile)[:15], 16)
    return [key ^ salt for key in keys]


@cache
def _settleable() -> Executable:
    carrying, carried = records.alias(), extractions.alias()
    finished = (
        select(carried.c.id)
        .join_from(carrying, carried, carried.c.id == carrying.c.extraction_id)
        .where(carrying.c.profile == stories.c.profile, carrying.c.document_id == stories.c.carrier)
        .where((carried.c.status + "").in_(["done", "partial"]))
    )
    unstarted = (extractions.c.status + "" == "queued") & extractions.c.started_at.is_(None)
    ended = (extractions.c.status + "").not_in(["queued", "running"])
    ready = (stories.c.carrier == stories.c.document_id) | unstarted | (ended & finished.exists())
    query = select(*stories.c["number", "document_id", "carrier"], *extractions.c["id", "status", "duplicate_of"])
    its_record = (records.c.document_id == stories.c.document_id) & (records.c.profile == stories.c.profile)
    query = query.join_from(stories, records, its_record).join(extractions, extractions.c.id == records.c.extraction_id)
    return query.where(stories.c.unsettled, ready).limit(200)


@cache
def _probes(count: int) -> Executable:
    probes = (
        select(literal_column(str(at)).label("probe"), story_keys.c.story)
        .where(story_keys.c.key == bindparam(f"key{at}"))
        .order_by(story_keys.c.story.desc())
        .limit(PER_KEY)
        .subquery()
        for at in range(count)
    )
    return union_all(*map(select, probes))
