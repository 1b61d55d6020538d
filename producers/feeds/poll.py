"""One poll of one claimed feed: fetch, tell new from known, store, and set the next time."""

import random
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from urllib.parse import urldefrag

import structlog

from ...net.client import Client
from ...net.errors import BadStatus, TimedOut
from ...schemas.document import size_error, storable
from ...schemas.errors import ConfigurationError, InputError, StoreUnavailable
from ...schemas.feed import FeedLease, Seen
from ...settings.snapshot import Target
from ...store.database import Connection, Store
from ...store.dialect import lock_intake
from ...store.documents.documents import are_deleted
from ...store.feeds import feeds
from .copies import IncomingDocument, Lookalikes, look_up, repeats_deleted, store_arrival
from .documents import to_document
from .fetching import Completed, Fetched, Pages, fetch_feed
from .identity import READER, Match, digests_to_recall, identify, mark
from .outcome import PollResult
from .parsing import ParsedFeed
from .schedule import cache_hints, may_revise, next_delay, next_page_try
from .turns import in_turn

BATCH = 20
"""Entries in one transaction. What is ready is also stored before each wait for a page."""
SLOW_SECONDS = 5.0
MAX_COMPARING_ROUNDS = 3
"""Times that one entry is compared ahead of its transaction, while other feeds keep bringing more like it."""

_ADVICE = {
    401: "; give a login with --header Authorization=VARIABLE",
    404: "; check the address",
    410: "; polling has stopped until the feed is added again",
}

log = structlog.get_logger()


class _ClaimLost(Exception):
    """The feed was removed, changed or taken over during the poll."""


@dataclass(frozen=True)
class _Saved:
    """What one transaction made of the pending entries."""

    entries: int
    counts: Counter[str]
    to_compare: list[Lookalikes]
    """What the next entry must first be compared with."""


class Poll:
    """A `hurried` poll leaves a feed that does not answer within `SLOW_SECONDS` to the polls of slow feeds."""

    def __init__(
        self,
        store: Store,
        client: Client,
        claim: FeedLease,
        targets: Callable[[], list[Target]],
        asked_at: float,
        hurried: bool = False,
    ) -> None:
        self._hurried = hurried
        self._seconds_for_pages = 0.0
        self._store = store
        self._client = client
        self._claim = claim
        self._feed = claim.feed
        self._targets = cache(targets)  # most polls find nothing, and never need them
        self._asked_at = asked_at
        self._outcome = PollResult(claim.feed)
        self._complete = True
        self._pending: list[tuple[Seen, IncomingDocument | None]] = []
        self._clock_offset = claim.at - time.monotonic()

    def run(self) -> PollResult:
        """Whatever the feed does is recorded on it. Only `StoreUnavailable` is raised."""
        try:
            fetched = fetch_feed(self._client, self._feed, SLOW_SECONDS if self._hurried else None)
            if fetched.parsed:
                self._take(fetched.parsed)
            self._succeed(fetched)
        except _ClaimLost:
            self._outcome.warning = "another process changed or took over the feed during the poll"
        except BadStatus as error:
            self._fail(error.cause + _ADVICE.get(error.status, ""), error.retry_after, gone=error.status == 410)
        except InputError as error:
            if self._hurried and isinstance(error, TimedOut):
                self._outcome.postponed = True
                in_turn(self._store, lambda connection: feeds.leave_to_slow_polls(connection, self._claim))
            else:
                self._fail(error.cause)
        except StoreUnavailable:
            raise
        except ConfigurationError as error:
            self._fail(str(error))
        except Exception as error:
            log.exception("poll failed unexpectedly", feed=self._feed.source)
            self._fail(f"an unexpected {type(error).__name__}; the log has the details")
        return self._outcome

    def _take(self, parsed: ParsedFeed) -> None:
        current = mark(parsed.entries, parsed.home)
        with self._store.reading() as connection:
            known = feeds.recall(connection, self._feed.id, digests_to_recall(current))
            if not known or any(old.reader < READER for old in known):  # an older reader's digests may all differ
                recalled = {old.key for old in known}
                others = (old for old in feeds.recall_all(connection, self._feed.id) if old.key not in recalled)
                known += [old for old in others if old.reader < READER]
        listed = Counter(urldefrag(marks.entry.link or "").url for marks in current)
        pages = Pages(self._client, self._feed)
        self._outcome.warning = parsed.damage
        self._complete = parsed.damage is None
        matches = identify(current, known)
        for match in matches:
            own_link = match.marks.link is not None and listed[urldefrag(match.marks.entry.link or "").url] == 1
            self._consider(match, pages, own_link)
            if len(self._pending) >= BATCH:
                self._flush()
        self._flush()
        if self._outcome.stored and parsed.damage is None:  # only then has the feed's memory grown
            keys = [match.key for match in matches]
            in_turn(self._store, lambda connection: feeds.forget_unlisted(connection, self._feed.id, keys))

    def _consider(self, match: Match, pages: Pages, own_link: bool) -> None:
        marks, before, entry = match.marks, match.before, match.marks.entry
        link = entry.link if own_link and entry.teaser and self._feed.full_text else None
        updated = bool(before and before.updated and entry.updated and entry.updated > before.updated)
        if before and before.reader < READER and not updated:
            # An older reader's digests cannot show an edit, so the entry takes today's with no revision.
            today = marks.seen(before.key).model_dump(include={"title", "content", "sketch", "names"})
            before = before.model_copy(update=today)
        same_edition = before is not None and before.edition == self._feed.edition
        same_text = before is not None and same_edition and before.content == marks.content
        # Behind an unchanged teaser, only `updated` tells that the article has changed.
        touched = bool(link) and updated
        retry_at = next_page_try(before) if before and link else None
        if before and same_text and not touched and (retry_at is None or retry_at > self._now()):
            self._complete &= retry_at is None
            ids = {"guid": marks.guid, "link": marks.link, "published": entry.published, "updated": entry.updated}
            if before.reader != READER or any(getattr(before, name) != value for name, value in ids.items()):
                self._pending.append((before.model_copy(update={**ids, "reader": READER}), None))
            return
        if before and same_edition and not may_revise(before, self._now()):
            self._complete = False
            return
        page = Completed(entry)
        if link:
            self._flush()
            started = time.monotonic()
            page = pages.complete(entry, link)
            self._seconds_for_pages += time.monotonic() - started
        earlier_failures = before.page_failures if before and same_text else 0
        page_failures = earlier_failures + 1 if page.may_pass else 0
        history = {"revisions": before.revisions + 1 if before else 0, "edition": self._feed.edition}
        seen = marks.seen(match.key).model_copy(
            update={**history, "stored_at": self._now(), "page_failures": page_failures}
        )
        self._complete &= next_page_try(seen) is None
        document = to_document(page.entry, self._feed.source, match.key, page.note)
        if too_long := size_error(self._feed.source, document.text):
            self._outcome.warning = f"an entry was left out: {too_long.cause}"
        elif not document.text:
            self._outcome.warning = "an entry was left out: it has a link but neither title nor text"
        elif same_text and page.note:
            # The page may have given the whole article before, which the summary must not replace.
            self._pending.append((seen, None))
        else:
            self._pending.append((seen, IncomingDocument.of(document, self._feed.id, own_link, self._now())))

    def _flush(self) -> None:
        pending, self._pending = self._pending, []
        rounds = 0
        while pending:
            save = partial(self._save, pending, self._targets(), insist=rounds >= MAX_COMPARING_ROUNDS)
            saved = in_turn(self._store, save)
            self._outcome.stored += saved.counts
            pending = pending[saved.entries :]
            rounds = 1 if saved.entries else rounds + 1
            if pending and (arrival := pending[0][1]):
                for alike in saved.to_compare:
                    arrival.comparisons.prepare(alike.own, alike.candidates)

    def _save(
        self,
        pending: list[tuple[Seen, IncomingDocument | None]],
        targets: list[Target],
        connection: Connection,
        insist: bool,
    ) -> _Saved:
        """Store entries up to the first that is slow to compare. With `insist`, the first is stored even so."""
        if not feeds.renew(connection, self._claim):
            raise _ClaimLost
        counts: Counter[str] = Counter()
        saved: list[Seen] = []
        to_compare: list[Lookalikes] = []
        lock_intake(connection)
        removed = are_deleted(connection, [arrival.document.id for _, arrival in pending if arrival])
        for seen, arrival in pending:
            if arrival and not removed.get(arrival.document.id):
                found = [look_up(connection, arrival, target.profile) for target in targets]
                slow = any(arrival.comparisons.would_be_slow(alike.own, alike.candidates) for alike in found)
                if slow and (saved or not insist):
                    to_compare = found
                    break
                if repeats_deleted(connection, arrival, found):
                    counts["deleted"] += 1
                else:
                    copies = [
                        store_arrival(connection, arrival, alike, target, self._asked_at)
                        for alike, target in zip(found, targets, strict=True)
                    ]
                    counts["duplicate" if all(copies) else "revised" if seen.revisions else "new"] += 1
            saved.append(seen)
        feeds.remember(connection, self._feed.id, saved)
        return _Saved(len(saved), counts, to_compare)

    def _succeed(self, fetched: Fetched) -> None:
        feed, headers, parsed = self._feed, fetched.response.headers, fetched.parsed
        learned: dict[str, object] = {"url": fetched.url, "slow": self._was_slow()}
        if parsed:
            # Validators are kept only once every entry is stored: a 304 would hide the rest for good.
            for column, header in (("etag", "etag"), ("last_modified", "last-modified")):
                value = headers.get(header, "")
                usable = self._complete and value.isascii() and value.isprintable() and len(value) <= 1000
                learned[column] = value if usable and value else None
            learned |= {"title": parsed.title, "ttl": parsed.ttl}
        self._outcome.unchanged = parsed is None
        hints = cache_hints([parsed.ttl if parsed else feed.ttl, fetched.response.fresh_for], feed.interval_given)
        delay = next_delay(feed.interval, 0, [*hints, fetched.response.retry_after], random.random())
        in_turn(
            self._store,
            lambda connection: feeds.succeed(connection, self._claim, delay, self._outcome.warning, learned),
        )

    def _fail(self, cause: str, retry_after: float | None = None, gone: bool = False) -> None:
        feed, error = self._feed, storable(cause)[:500]
        self._outcome.error = error
        delay = None if gone else next_delay(feed.interval, feed.failures + 1, [retry_after], random.random())
        in_turn(self._store, lambda connection: feeds.fail(connection, self._claim, delay, error, self._was_slow()))

    def _was_slow(self) -> bool:
        # In a crowd, much of a poll's time is the wait for a turn at the host or the store, and no fault of the feed.
        seconds = self._seconds_for_pages if self._hurried else self._now() - self._claim.at
        return seconds > SLOW_SECONDS

    def _now(self) -> float:
        return time.monotonic() + self._clock_offset
