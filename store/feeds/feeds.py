"""Feeds and their remembered entries. A poll is claimed under a lease, and its writes are conditional on its epoch."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import fields
from typing import Any

from sqlalchemy import Connection, Double, bindparam, case, delete, func, or_, select, update

from ...schemas.feed import Feed, FeedLease, Secrets, Seen
from ..dialect import NOW, chunks, insert_new, upsert
from ..tables.feeds import feed_entries, feeds
from ..tables.profiles import subscriptions

RESEND_AFTER = 20.0
"""Seconds before a poll that nobody has claimed is sent again."""
FAILING_YIELDS = 300.0
"""Seconds by which a slow feed that fails lets those that work go first."""
REMEMBER_SECONDS = 90 * 86_400
"""How long an entry is remembered after its feed last listed it."""
_NOTE_LISTING_EVERY = 86_400
RECALLED = 5000
"""Entries read for each lookup, newest first. Only a feed that gives them all one id or title has more."""

_FEEDS = select(*(feeds.c[field.name] for field in fields(Feed)))

# The statements of every poll are built once: building one costs more than running it.
_THIS = feeds.c.id == bindparam("feed")
_ONE = _FEEDS.add_columns(NOW).where(_THIS)
_FREE = (feeds.c.sent_until <= NOW) & (feeds.c.lease_until <= NOW)
_DUE = (
    select(feeds.c.id)
    .where(feeds.c.next_at <= NOW, _FREE, feeds.c.slow == bindparam("were_slow"))
    .where((feeds.c.next_at + bindparam("extra", type_=Double) * feeds.c.interval <= NOW) | (feeds.c.epoch == 0))
    .order_by(feeds.c.next_at + case((feeds.c.slow & (feeds.c.failures > 0), FAILING_YIELDS), else_=0))
    .limit(bindparam("room"))
)
_SLOW_UNDER_WAY = select(func.count()).where(feeds.c.next_at <= NOW, feeds.c.slow, ~_FREE)
_SENT = update(feeds).where(feeds.c.id.in_(bindparam("ids", expanding=True))).values(sent_until=NOW + RESEND_AFTER)
_TAKE = update(feeds).where(_THIS).values(epoch=feeds.c.epoch + 1, lease_until=NOW + bindparam("lease"), sent_until=0)
_CLAIM = _TAKE.where(feeds.c.next_at <= NOW, feeds.c.lease_until <= NOW)
_CLAIMED = update(feeds).where(_THIS, feeds.c.epoch == bindparam("claimed"))
_RENEW = _CLAIMED.values(lease_until=NOW + bindparam("lease"))
# Raising the epoch keeps a late heartbeat from renewing the lease.
_WAIT = bindparam("wait", type_=Double)
_END = _CLAIMED.values(next_at=NOW + _WAIT, delay=func.coalesce(_WAIT, 0), lease_until=0, epoch=feeds.c.epoch + 1)
_SUCCEED = _END.values(failures=0, last_success=NOW)
_WARN = _SUCCEED.values(last_error_at=NOW)
_FAIL = _END.values(failures=feeds.c.failures + 1, last_error_at=NOW)
_RECALL = {
    column: select(feed_entries.c.key, feed_entries.c.body)
    .where(
        feed_entries.c.feed_id == bindparam("feed"), feed_entries.c[column].in_(bindparam("digests", expanding=True))
    )
    .order_by(feed_entries.c.stored_at.desc())
    .limit(RECALLED)
    for column in ("guid", "link", "title", "content")
}


def all_feeds(connection: Connection) -> list[Feed]:
    return [_feed(row) for row in connection.execute(_FEEDS.order_by(feeds.c.source, feeds.c.id))]


def find(connection: Connection, feed_id: str, url: str) -> Feed | None:
    """The feed that was added under this id, or has since moved to this address."""
    row = connection.execute(_FEEDS.where(or_(feeds.c.id == feed_id, feeds.c.url == url))).first()
    return _feed(row) if row else None


def add(connection: Connection, feed_id: str, values: Mapping[str, Any]) -> None:
    """A new feed, due at once."""
    connection.execute(insert_new(connection, feeds).values(id=feed_id, next_at=NOW, slow=False, **values))


def change(connection: Connection, feed_id: str, values: Mapping[str, Any]) -> None:
    """New settings. They void a poll that is under way, and make the feed due at once and in full."""
    fresh = {"etag": None, "last_modified": None, "failures": 0, "next_at": NOW, "lease_until": 0, "sent_until": 0}
    connection.execute(update(feeds).where(feeds.c.id == feed_id).values(**values, **fresh, epoch=feeds.c.epoch + 1))


def pause(connection: Connection, feed_id: str) -> None:
    """It voids a poll that is under way."""
    stopped = {"next_at": None, "failures": 0, "lease_until": 0, "epoch": feeds.c.epoch + 1}
    connection.execute(update(feeds).where(feeds.c.id == feed_id).values(stopped))


def resume(connection: Connection, feed_id: str) -> None:
    change(connection, feed_id, {})


def remove(connection: Connection, feed_id: str) -> None:
    """Its entries stay remembered, so that adding it again pays for nothing twice."""
    connection.execute(delete(feeds).where(feeds.c.id == feed_id))
    connection.execute(delete(subscriptions).where(subscriptions.c.feed_id == feed_id))


def entry_counts(connection: Connection) -> dict[str, int]:
    rows = connection.execute(select(feed_entries.c.feed_id, func.count()).group_by(feed_entries.c.feed_id))
    counts = Counter(dict(rows.all()))
    counts.update(dict(connection.execute(select(feeds.c.id, feeds.c.forgotten)).all()))
    return counts


def due(connection: Connection, stretch: float, slow_at_once: int, limit: int = 200) -> list[str]:
    """Feeds whose poll should be sent now, if each interval lasts `stretch` times as long."""
    room = max(0, slow_at_once - connection.execute(_SLOW_UNDER_WAY).scalar_one())
    quick = connection.scalars(_DUE, {"extra": stretch - 1, "were_slow": False, "room": limit}).all()
    return [*quick, *connection.scalars(_DUE, {"extra": stretch - 1, "were_slow": True, "room": room})]


def mark_sent(connection: Connection, feed_ids: Sequence[str]) -> None:
    connection.execute(_SENT, {"ids": feed_ids})


def wake(connection: Connection) -> None:
    """For a process that starts with an empty broker: poll now, except where a server or a back-off says to wait."""
    unhurried = (feeds.c.failures == 0) & (feeds.c.next_at <= feeds.c.last_success + 1.11 * feeds.c.interval)
    connection.execute(update(feeds).where(feeds.c.next_at > NOW, unhurried).values(next_at=NOW))
    connection.execute(update(feeds).where(feeds.c.sent_until > NOW).values(sent_until=0))


def claim(connection: Connection, feed_id: str, lease: float, force: bool = False) -> FeedLease | None:
    """None when the feed is taken, removed or not due: a repeated message is harmless. `force` takes it over."""
    if not connection.execute(_TAKE if force else _CLAIM, {"feed": feed_id, "lease": lease}).rowcount:
        return None
    row = connection.execute(_ONE, {"feed": feed_id}).one()
    return FeedLease(_feed(row), lease, row[-1])


def renew(connection: Connection, claim: FeedLease) -> bool:
    """False if the claim is lost. Otherwise the feed's row stays locked until the commit."""
    return connection.execute(_RENEW, {**_whose(claim), "lease": claim.lease}).rowcount == 1


def succeed(
    connection: Connection, claim: FeedLease, delay: float, warning: str | None, learned: Mapping[str, Any]
) -> None:
    """`learned` holds the validators, and whatever else the poll told about the feed, by column."""
    noted = {"last_error": warning} if warning else {}
    connection.execute(_WARN if warning else _SUCCEED, {**_whose(claim), "wait": delay, **noted, **learned})


def fail(connection: Connection, claim: FeedLease, delay: float | None, error: str, slow: bool) -> None:
    """Without a delay the feed is not polled again."""
    connection.execute(_FAIL, {**_whose(claim), "wait": delay, "last_error": error, "slow": slow})


def leave_to_slow_polls(connection: Connection, claim: FeedLease) -> None:
    """End a poll with no result. The feed stays due, among the slow ones."""
    connection.execute(_CLAIMED.values(slow=True, lease_until=0, epoch=feeds.c.epoch + 1), _whose(claim))


def recall(connection: Connection, feed_id: str, marks: Mapping[str, Sequence[str]]) -> list[Seen]:
    """The feed's entries that have any of these digests, by column, newest first."""
    bodies = {
        row.key: row.body
        for column, digests in marks.items()
        for chunk in chunks(digests)
        for row in connection.execute(_RECALL[column], {"feed": feed_id, "digests": chunk})
    }
    return sorted(map(Seen.model_validate_json, bodies.values()), key=lambda seen: -seen.stored_at)


def recall_all(connection: Connection, feed_id: str) -> list[Seen]:
    """The feed's entries, newest first."""
    own = select(feed_entries.c.body).where(feed_entries.c.feed_id == feed_id)
    bodies = connection.scalars(own.order_by(feed_entries.c.stored_at.desc()).limit(RECALLED))
    return [Seen.model_validate_json(body) for body in bodies]


def remember(connection: Connection, feed_id: str, entries: Sequence[Seen]) -> None:
    columns = {"guid", "link", "title", "content", "stored_at"}
    statement = upsert(connection.dialect.name, feed_entries)
    replacing = statement.on_conflict_do_update(
        index_elements=["feed_id", "key"], set_={name: statement.excluded[name] for name in sorted({*columns, "body"})}
    )
    rows = [
        {"feed_id": feed_id, "key": seen.key, "body": seen.model_dump_json(), **seen.model_dump(include=columns)}
        for seen in entries
    ]
    if rows:
        connection.execute(replacing, rows)


def forget_unlisted(connection: Connection, feed_id: str, listed: Sequence[str]) -> None:
    """Note that the feed still lists these keys, and forget the entries that left it long ago."""
    own = feed_entries.c.feed_id == feed_id
    noted_long_ago = update(feed_entries).where(own, feed_entries.c.stored_at < NOW - _NOTE_LISTING_EVERY)
    for chunk in chunks(listed):
        connection.execute(noted_long_ago.where(feed_entries.c.key.in_(chunk)).values(stored_at=NOW))
    unlisted = delete(feed_entries).where(own, feed_entries.c.stored_at < NOW - REMEMBER_SECONDS)
    if count := connection.execute(unlisted).rowcount:
        connection.execute(update(feeds).where(feeds.c.id == feed_id).values(forgotten=feeds.c.forgotten + count))


def _whose(claim: FeedLease) -> dict[str, object]:
    return {"feed": claim.feed.id, "claimed": claim.feed.epoch}


def _feed(row: Any) -> Feed:
    values = {field.name: getattr(row, field.name) for field in fields(Feed)}
    values["secrets"] = Secrets.model_validate_json(row.secrets)
    return Feed(**values)
