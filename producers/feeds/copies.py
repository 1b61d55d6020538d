"""Each text once: storing a feed's document as an original, a copy of one, or its correction."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from ...net.urls import page_key
from ...schemas.document import Document
from ...schemas.feed import TextVersion
from ...schemas.work import LIVE
from ...settings.snapshot import Target
from ...store.alerts import past
from ...store.database import Connection
from ...store.documents.documents import submit
from ...store.feeds import copies, deleted
from ...text.similarity import SHORT_WORDS, ComparableText, Relation, link_key
from .comparisons import Comparisons
from .originals import inherit, settle
from .schedule import DAY

NEWS_SECONDS = 2 * DAY
"""Short texts, and texts that differ in a number, are separate articles when published further apart than this."""
MIN_WORDS = 12
"""Fewer words do not show that another feed's text is the same one with another number."""


@dataclass(frozen=True)
class IncomingDocument:
    """A document from a feed, with all that can be worked out before the store is locked."""

    document: Document
    wording: ComparableText
    version: TextVersion
    keys: list[int]
    comparisons: Comparisons

    @classmethod
    def of(cls, document: Document, feed_id: str, own_link: bool, now: float) -> "IncomingDocument":
        """`own_link` says that no other entry of the feed has this document's link."""
        wording = ComparableText(document.text, document.title)
        version = TextVersion(
            document_id=document.id,
            feed_id=feed_id,
            original=document.id,
            newest=True,
            exact=wording.exact_key,
            link=link_key(page_key(document.url)) if own_link and document.url else None,
            title=document.title,
            text=document.text,
            published=document.published.timestamp() if document.published else None,
            stored_at=now,
        )
        return cls(document, wording, version, wording.index_keys(), Comparisons(wording))

    @property
    def sure_keys(self) -> list[int]:
        """Those that only the same text, or the same page, has."""
        return [key for key in (self.version.exact, self.version.link) if key is not None]


@dataclass(frozen=True)
class Lookalikes:
    """What one profile's index holds that an arrival may be a copy of."""

    own: TextVersion | None
    """The same document's last text."""
    candidates: list[TextVersion]


def look_up(connection: Connection, arrival: IncomingDocument, profile: str) -> Lookalikes:
    own = copies.newest(connection, profile, arrival.version.document_id)
    return Lookalikes(own, copies.candidates(connection, profile, arrival.sure_keys, arrival.keys))


def store_arrival(
    connection: Connection, arrival: IncomingDocument, alike: Lookalikes, target: Target, asked_at: float
) -> bool:
    """Store and queue a document unless it is a copy. Returns whether it is.

    `alike` was looked up in this transaction, under the intake lock. `asked_at` is when this poll fell due: what was
    stored before then came before this text.
    """
    profile, new = target.profile, arrival.version
    if copies.restore(connection, profile, new.document_id):
        alike = look_up(connection, arrival, profile)
    former = copies.original_of(connection, profile, new.document_id)
    if alike.own and arrival.comparisons.is_rewritten(alike.own):
        if heir := copies.leave(connection, profile, new.document_id):
            inherit(connection, profile, new.document_id, heir)
        past.remove(connection, [new.document_id])
        alike, former = look_up(connection, arrival, profile), None
    has_brought = partial(copies.has_brought, connection, profile, new.feed_id)
    original, superseded = decide(arrival, alike.own, alike.candidates, asked_at, has_brought)
    duplicate_of = {} if original == new.document_id else {new.document_id: original}
    (submitted,) = submit(connection, [arrival.document], target, priority=LIVE, duplicate_of=duplicate_of)
    copies.add(connection, profile, replace(new, original=original), submitted, [*arrival.sure_keys, *arrival.keys])
    if superseded:
        copies.hand_over(connection, profile, superseded, original)
    if duplicate_of:
        copies.mark(connection, profile, original, unsettled=True)
    if superseded or duplicate_of:
        settle(connection)
    giver = superseded or former
    if giver and giver != original and not duplicate_of:
        inherit(connection, profile, giver, original)
    return bool(duplicate_of) and copies.original_of(connection, profile, new.document_id) is not None


def repeats_deleted(connection: Connection, arrival: IncomingDocument, found: Sequence[Lookalikes]) -> bool:
    """Whether a new or revised text is a copy of a deleted one, and of none that is still stored."""
    candidates = (old for alike in found for old in alike.candidates)
    is_copy = deleted.is_copy(connection, arrival.wording)
    return is_copy and all(_relation(old, arrival) is Relation.OTHER for old in candidates)


def decide(
    arrival: IncomingDocument,
    own: TextVersion | None,
    found: Sequence[TextVersion],
    asked_at: float,
    has_brought: Callable[[str], bool],
) -> tuple[str, str | None]:
    """The new text's original from now on, and the document that no longer is, if any.

    `own` is the same document's last text. `has_brought` says whether its feed has brought an original or its copy.
    """
    new = arrival.version
    if own and own.exact == new.exact:
        return own.original, None
    related = [(old, _relation(old, arrival)) for old in found if old.original != new.document_id]
    copied = [old for old, relation in related if relation is Relation.COPY]
    # A feed that goes back to a figure it once gave is correcting itself. Any other old text is a stale copy.
    reverts = any(old.document_id == new.document_id and not old.newest for old in copied)
    current = [old for old in copied if old.newest and old.document_id == old.original]
    if own and reverts and not current and _relation(own, arrival) is not Relation.COPY:
        return new.document_id, own.original
    if copied:
        return (current or copied)[0].original, new.document_id if own and own.original == new.document_id else None
    for old, relation in related:
        if relation is Relation.OTHER:
            continue
        if own and own.original == old.original:
            return new.document_id, old.original
        if _follows(old, arrival, relation, asked_at) and not has_brought(old.original):
            return new.document_id, old.original
    return new.document_id, None


def _relation(old: TextVersion, arrival: IncomingDocument) -> Relation:
    new, short = arrival.version, len(arrival.wording.words) < SHORT_WORDS
    same_page = old.document_id == new.document_id or (old.link is not None and old.link == new.link)
    if not same_page:
        # A feed that repeats a notice under a new date or headline reports something new.
        if short and old.feed_id == new.feed_id and (old.title != new.title or old.published != new.published):
            return Relation.OTHER
        if _apart(old, new) > (NEWS_SECONDS if short else copies.KEEP_SECONDS):
            return Relation.OTHER
    return arrival.comparisons.relation(old)


def _follows(old: TextVersion, arrival: IncomingDocument, relation: Relation, asked_at: float) -> bool:
    """Whether another feed's text is the later one. If that cannot be told, both are extracted."""
    new = arrival.version
    if old.document_id != old.original and relation is Relation.UPDATE:
        return False
    if not old.newest or (len(arrival.wording.words) < MIN_WORDS and (old.link is None or old.link != new.link)):
        return False
    if relation is Relation.UPDATE:
        return True
    if _apart(old, new) > NEWS_SECONDS:
        return False
    # A date alone is not enough: a slow feed may put a later date on the stale figure.
    return old.stored_at < asked_at and not (old.published and new.published and new.published < old.published)


def _apart(old: TextVersion, new: TextVersion) -> float:
    both_dated = old.published and new.published
    return abs((old.published or 0) - (new.published or 0)) if both_dated else abs(old.stored_at - new.stored_at)
