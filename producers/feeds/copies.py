"""Each story once: storing a feed's document as a story of its own, a copy of one, or its correction."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from ...net.urls import page_key
from ...resolving.corrections import pass_on_rulings
from ...schemas.document import Document
from ...schemas.feed import StoryVersion
from ...schemas.work import LIVE
from ...settings.snapshot import Target
from ...store.database import Connection
from ...store.documents.documents import submit
from ...store.feeds import copies as stories
from ...text.similarity import SHORT_WORDS, ComparableText, Relation, link_key
from .comparisons import Comparisons
from .schedule import DAY

NEWS_SECONDS = 2 * DAY
"""Short texts, and texts that differ in a number, are separate stories when published further apart than this."""
MIN_WORDS = 12
"""Fewer words do not show that another feed's text is the same story with another number."""


@dataclass(frozen=True)
class IncomingDocument:
    """A document from a feed, with all that can be worked out before the store is locked."""

    document: Document
    wording: ComparableText
    version: StoryVersion
    keys: list[int]
    comparisons: Comparisons

    @classmethod
    def of(cls, document: Document, feed_id: str, own_link: bool, now: float) -> "IncomingDocument":
        """`own_link` says that no other entry of the feed has this document's link."""
        wording = ComparableText(document.text, document.title)
        version = StoryVersion(
            document_id=document.id,
            feed_id=feed_id,
            carrier=document.id,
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
    """What one profile's index holds that may be an arrival's story."""

    own: StoryVersion | None
    """The same document's last text."""
    candidates: list[StoryVersion]


def look_up(connection: Connection, arrival: IncomingDocument, profile: str) -> Lookalikes:
    own = stories.newest(connection, profile, arrival.version.document_id)
    return Lookalikes(own, stories.candidates(connection, profile, arrival.sure_keys, arrival.keys))


def store_story(
    connection: Connection, arrival: IncomingDocument, alike: Lookalikes, target: Target, asked_at: float
) -> bool:
    """Store and queue a document unless another carries its story. Returns whether it is a duplicate.

    `alike` was looked up in this transaction, under the intake lock. `asked_at` is when this poll fell due: what was
    stored before then came before this text.
    """
    profile, new = target.profile, arrival.version
    if alike.own and arrival.comparisons.is_rewritten(alike.own):
        if heir := stories.leave(connection, profile, new.document_id):
            pass_on_rulings(connection, profile, new.document_id, heir)
        alike = look_up(connection, arrival, profile)
    has_brought = partial(stories.has_brought, connection, profile, new.feed_id)
    carrier, superseded = decide(arrival, alike.own, alike.candidates, asked_at, has_brought)
    duplicate_of = {} if carrier == new.document_id else {new.document_id: carrier}
    (submitted,) = submit(connection, [arrival.document], target, priority=LIVE, duplicate_of=duplicate_of)
    stories.add(connection, profile, replace(new, carrier=carrier), submitted, [*arrival.sure_keys, *arrival.keys])
    if superseded:
        stories.hand_over(connection, profile, superseded, carrier)
        stories.settle(connection)
        if carrier == new.document_id:
            pass_on_rulings(connection, profile, superseded, carrier)
    return bool(duplicate_of)


def decide(
    arrival: IncomingDocument,
    own: StoryVersion | None,
    found: Sequence[StoryVersion],
    asked_at: float,
    has_brought: Callable[[str], bool],
) -> tuple[str, str | None]:
    """The document that carries the new text's story from now on, and the one that no longer does, if any.

    `own` is the same document's last text. `has_brought` says whether its feed has brought a carrier's story before.
    """
    new = arrival.version
    if own and own.exact == new.exact:
        return own.carrier, None
    related = [(old, _relation(old, arrival)) for old in found if old.carrier != new.document_id]
    copied = [old for old, relation in related if relation is Relation.COPY]
    # A feed that goes back to a figure it once gave is correcting itself. Any other old text is a stale copy.
    reverts = any(old.document_id == new.document_id and not old.newest for old in copied)
    current = [old for old in copied if old.newest and old.document_id == old.carrier]
    if own and reverts and not current and _relation(own, arrival) is not Relation.COPY:
        return new.document_id, own.carrier
    if copied:
        return (current or copied)[0].carrier, new.document_id if own and own.carrier == new.document_id else None
    for old, relation in related:
        if relation is Relation.OTHER:
            continue
        if own and own.carrier == old.carrier:
            return new.document_id, old.carrier
        if _follows(old, arrival, relation, asked_at) and not has_brought(old.carrier):
            return new.document_id, old.carrier
    return new.document_id, None


def _relation(old: StoryVersion, arrival: IncomingDocument) -> Relation:
    new, short = arrival.version, len(arrival.wording.words) < SHORT_WORDS
    same_page = old.document_id == new.document_id or (old.link is not None and old.link == new.link)
    if not same_page:
        # A feed that repeats a notice under a new date or headline reports something new.
        if short and old.feed_id == new.feed_id and (old.title != new.title or old.published != new.published):
            return Relation.OTHER
        if _apart(old, new) > (NEWS_SECONDS if short else stories.KEEP_SECONDS):
            return Relation.OTHER
    return arrival.comparisons.relation(old)


def _follows(old: StoryVersion, arrival: IncomingDocument, relation: Relation, asked_at: float) -> bool:
    """Whether another feed's text is the later one. If that cannot be told, both are extracted."""
    new = arrival.version
    if old.document_id != old.carrier and relation is Relation.UPDATE:
        return False
    if not old.newest or (len(arrival.wording.words) < MIN_WORDS and (old.link is None or old.link != new.link)):
        return False
    if relation is Relation.UPDATE:
        return True
    if _apart(old, new) > NEWS_SECONDS:
        return False
    # A date alone is not enough: a slow feed may put a later date on the stale figure.
    return old.stored_at < asked_at and not (old.published and new.published and new.published < old.published)


def _apart(old: StoryVersion, new: StoryVersion) -> float:
    both_dated = old.published and new.published
    return abs((old.published or 0) - (new.published or 0)) if both_dated else abs(old.stored_at - new.stored_at)
