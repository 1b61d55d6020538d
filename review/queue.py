"""What to review next: the least certain events, or a random sample that measures accuracy."""

import math
from collections import Counter
from collections.abc import Collection
from itertools import takewhile
from typing import Literal

from pydantic import Field

from ..alerts.matching import aliases_on
from ..schemas.event import Event
from ..schemas.value import Value, digest
from ..store.alerts import watchlists
from ..store.database import Store
from ..store.review import queue as review_queue
from .articles import ArticleReader, Judged, ReviewedArticle
from .differences import compare

MAX_ITEMS = 500
ARTICLES_DRAWN = 500
"""A sample's events come from this many articles, themselves drawn at random."""

Verdict = Literal["right", "corrected", "wrong"]

_Z = 1.96


class Item(Value):
    """An event to look at."""

    document_id: str = Field(description="Its record's id.")
    profile: str = Field(description="Its record's profile.")
    version: str = Field(description="Send it with a decision.")
    title: str | None = Field(description="The article's.")
    sentence: str = Field(description="That of its trigger.")
    event: Event = Field(description="As it now stands.")
    watched: bool = Field(False, description="Its incident involves a watched name.")
    verdict: Verdict | None = Field(None, description="On the event as it was extracted. Null until it is judged.")


class Sample(Value):
    seed: int = Field(description="As asked for.")
    last_record: int = Field(description="Give it again with the seed, and later articles do not change the sample.")
    items: list[Item] = Field(description="A larger sample starts with a smaller one.")
    right: int = Field(description="Items that were wholly right. All counts stop at the first unjudged.")
    corrected: int = Field(description="Items that needed a correction.")
    wrong: int = Field(description="Items that were no such event.")
    interval: tuple[float, float] | None = Field(description="Wilson's, at 95%, for the share that is wholly right.")

    @property
    def judged(self) -> int:
        return self.right + self.corrected + self.wrong


def least_certain(store: Store, profile: str | None = None, limit: int = 50) -> list[Item]:
    """Events that nobody has judged: first those of incidents on watched names, then the rest."""
    items: list[Item] = []
    with store.reading() as connection:
        reader = ArticleReader(connection)
        if watchlists.exist(connection):
            watched = review_queue.least_certain(connection, profile, aliases_on(connection, None), limit)
            items = _unjudged(reader, watched, watched=True)
        if len(items) < limit:
            # Every watched report is among the items by now.
            listed = {(item.version, item.event.incident_id) for item in items}
            found = review_queue.least_certain(connection, profile, None, limit + len(listed))
            items += _unjudged(reader, [report for report in found if report not in listed], watched=False)
    return items[:limit]


def sample(
    store: Store, seed: int, size: int = 50, profile: str | None = None, last_record: int | None = None
) -> Sample:
    """Of the events as they were extracted, so that judging one leaves the sample as it is."""
    with store.reading() as connection:
        last = review_queue.last_record(connection) if last_record is None else last_record
        drawn = review_queue.drawn(connection, profile, digest("sample", seed), last, ARTICLES_DRAWN)
        lots = sorted(
            (digest(seed, event_id), version, event_id) for version, event_ids in drawn for event_id in event_ids
        )[:size]
        reader = ArticleReader(connection)
        reviewed_articles = {version: reader.of(version) for version in {version for _, version, _ in lots}}
    items = [
        _item(reviewed, item)
        for _, version, event_id in lots
        if (reviewed := reviewed_articles[version])
        for item in reviewed.review.judged
        if item.origin == event_id
    ]
    # An event that was judged out of turn was often looked at because it was wrong.
    verdicts = Counter(takewhile(bool, (item.verdict for item in items)))
    return Sample(
        seed=seed,
        last_record=last,
        items=items,
        right=verdicts["right"],
        corrected=verdicts["corrected"],
        wrong=verdicts["wrong"],
        interval=_wilson(verdicts["right"], verdicts.total()),
    )


def _unjudged(reader: ArticleReader, reports: Collection[tuple[str, str]], watched: bool) -> list[Item]:
    reviewed_articles = {version: reader.of(version) for version in {version for version, _ in reports}}
    items = [
        _item(reviewed, item, watched)
        for version, incident_id in reports
        if (reviewed := reviewed_articles[version]) and reviewed.is_current and reviewed.is_read
        for item in reviewed.review.standing
        if reviewed.home(item) == incident_id and not item.event.review
    ]
    return sorted(items, key=lambda item: item.event.confidence)


def _item(reviewed: ReviewedArticle, item: Judged, watched: bool = False) -> Item:
    return Item(
        document_id=reviewed.document.document_id,
        profile=reviewed.document.profile,
        version=reviewed.document.extraction_id,
        title=reviewed.document.title,
        sentence=reviewed.sentence_of(item),
        event=reviewed.shown(item),
        watched=watched,
        verdict=_verdict(reviewed, item),
    )


def _verdict(reviewed: ReviewedArticle, item: Judged) -> Verdict | None:
    """On what the model says now, which after a rerun may be what a reviewer had to correct it to."""
    if item.removal:
        return "wrong"
    extracted = next((event for event in reviewed.extracted if event.id == item.origin), None)
    if not (item.event.review and extracted):
        return None
    return "right" if compare([extracted], [item.event]).unchanged else "corrected"


def _wilson(hits: int, count: int) -> tuple[float, float] | None:
    if not count:
        return None
    centre = (hits + _Z**2 / 2) / (count + _Z**2)
    reach = _Z * math.sqrt(hits * (count - hits) / count + _Z**2 / 4) / (count + _Z**2)
    return round(max(0, centre - reach), 3), round(min(1, centre + reach), 3)
