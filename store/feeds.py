"""Feeds and their remembered entries. A poll is claimed under a lease, and its writes are conditional on its epoch."""

from collections.abc import Mapping, Sequence
from dataclasses import fields
from typing import Any

from sqlalchemy import Connection, delete, func, or_, select, update

from ..schemas.feed import Feed, Secrets, Seen
from .dialect import NOW, chunks, insert_new, upsert
from .tables.core import recipes
from .tables.feeds import feed_entries, feeds

RESEND_AFTER = 20.0
"""Seconds before a poll that nobody has claimed is sent again."""
RECALLED = 5000
"""Entries read for each lookup, newest first. Only a feed that gives them all one id or title has more."""

_FEEDS = select(
    *(feeds.c[field.name] for field in fields(Feed) if field.name != "schema_name"), recipes.c.schema_name
).join_from(feeds, recipes, recipes.c.id == feeds.c.recipe_id)


def clock(connection: Connection) -> float:
    return float(connection.execute(select(NOW)).scalar_one())


def all_feeds(connection: Connection) -> list[Feed]:
    return _read(connection, _FEEDS.order_by(feeds.c.source, feeds.c.id))


def find(connection: Connection, feed_id: str, url: str) -> Feed | None:
    """The feed that was added under this id, or has since moved to this address."""
    return next(iter(_read(connection, _FEEDS.where(or_(feeds.c.id == feed_id, feeds.c.url == url)))), None)


def add(connection: Connection, feed_id: str, values: Mapping[str, Any]) -> None:
    """A new feed, due at once."""
    connection.execute(insert_new(connection, feeds).values(id=feed_id, next_at=NOW, slow=False, **values))


def change(connection: Connection, feed_id: str, values: Mapping[str, Any]) -> None:
    """New settings. They void a poll that is under way, and make the feed due at once and in full."""
    fresh = {"etag": None, "last_modified": None, "failures": 0, "next_at": NOW, "lease_until": 0, "sent_until": 0}
    connection.execute(update(feeds).where(feeds.c.id == feed_id).values(**values, **fresh, epoch=feeds.c.epoch + 1))


def remove(connection: Connection, feed_id: str) -> None:
    """Its entries stay remembered, so that adding it again pays for nothing twice."""
    connection.execute(delete(feeds).where(feeds.c.id == feed_id))


def entry_counts(connection: Connection) -> dict[str, int]:
    rows = connection.execute(select(feed_entries.c.feed_id, func.count()).group_by(feed_entries.c.feed_id))
    return {row[0]: row[1] for row in rows}


def due(connection: Connection, stretch: float, slow_at_once: int, limit: int = 200) -> list[str]:
    """Feeds whose poll should be sent now, if each interval lasts `stretch` times as long."""
    late = (feeds.c.next_at + (stretch - 1) * feeds.c.interval <= NOW) | (feeds.c.epoch == 0)
    free = (feeds.c.sent_until <= NOW) & (feeds.c.lease_until <= NOW)
    ready = select(feeds.c.id).where(feeds.c.next_at <= NOW, late, free).order_by(feeds.c.next_at)
    under_way = select(func.count()).where(feeds.c.next_at <= NOW, feeds.c.slow, ~free)
    room = max(0, slow_at_once - connection.execute(under_way).scalar_one())
    quick = connection.scalars(ready.where(~feeds.c.slow).limit(limit)).all()
    return [*quick, *connection.scalars(ready.where(feeds.c.slow).limit(room))]


def mark_sent(connection: Connection, feed_ids: Sequence[str]) -> None:
    connection.execute(update(feeds).where(feeds.c.id.in_(feed_ids)).values(sent_until=NOW + RESEND_AFTER))


def resend_soon(connection: Connection) -> None:
    """For when messages are known to be lost."""
    connection.execute(update(feeds).where(feeds.c.sent_until > NOW).values(sent_until=0))


def claim(connection: Connection, feed_id: str, lease: float, force: bool = False) -> Feed | None:
    """None when the feed is taken, removed or not due: a repeated message is harmless. `force` takes it over."""
    claiming = update(feeds).where(feeds.c.id == feed_id)
    if not force:
        claiming = claiming.where(feeds.c.next_at <= NOW, feeds.c.lease_until <= NOW)
    if not connection.execute(claiming.values(epoch=feeds.c.epoch + 1, lease_until=NOW + lease, sent_until=0)).rowcount:
        return None
    return _read(connection, _FEEDS.where(feeds.c.id == feed_id))[0]


def renew(connection: Connection, feed: Feed, lease: float) -> bool:
    """False if the claim is lost. Otherwise the feed's row stays locked until the commit."""
    return _update_claimed(connection, feed, {"lease_until": NOW + lease})


def succeed(connection: Connection, feed: Feed, delay: float, warning: str | None, learned: Mapping[str, Any]) -> None:
    """`learned` holds the validators, and whatever else the poll told about the feed."""
    noted = {"last_error": warning, "last_error_at": NOW} if warning else {}
    _end(connection, feed, delay, {"failures": 0, "last_success": NOW, **noted, **learned})


def fail(connection: Connection, feed: Feed, delay: float | None, error: str, slow: bool) -> None:
    """Without a delay the feed is not polled again."""
    noted = {"last_error": error, "last_error_at": NOW}
    _end(connection, feed, delay, {"failures": feeds.c.failures + 1, "slow": slow, **noted})


def recall(connection: Connection, feed_id: str, marks: Mapping[str, Sequence[str]]) -> list[Seen]:
    """The feed's entries that have any of these digests, by column, newest first."""
    own = select(feed_entries.c.key, feed_entries.c.body).where(feed_entries.c.feed_id == feed_id)
    bodies: dict[str, str] = {}
    for column, digests in marks.items():
        for chunk in chunks(digests):
            found = own.where(feed_entries.c[column].in_(chunk)).order_by(feed_entries.c.stored_at.desc())
            bodies |= {row.key: row.body for row in connection.execute(found.limit(RECALLED))}
    return sorted(map(Seen.model_validate_json, bodies.values()), key=lambda seen: -seen.stored_at)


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


def _end(connection: Connection, feed: Feed, delay: float | None, values: Mapping[str, Any]) -> None:
    # Raising the epoch keeps a late heartbeat from renewing the lease.
    ended = {"next_at": None if delay is None else NOW + delay, "lease_until": 0, "epoch": feeds.c.epoch + 1}
    _update_claimed(connection, feed, {**values, **ended})


def _update_claimed(connection: Connection, feed: Feed, values: Mapping[str, Any]) -> bool:
    claimed = update(feeds).where(feeds.c.id == feed.id, feeds.c.epoch == feed.epoch)
    return connection.execute(claimed.values(**values)).rowcount == 1


def _read(connection: Connection, query: Any) -> list[Feed]:
    rows = connection.execute(query).mappings()
    return [Feed(**{**row, "secrets": Secrets.model_validate_json(row["secrets"])}) for row in rows]
