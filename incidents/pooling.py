"""Which of an article's mentions are of one happening, by what its reader and its reviewers have said."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from ..schemas.entity import Evidence
from ..schemas.event import Event, Happening, Modality
from ..schemas.ontology import EventType
from ..text.words import plain
from .article import Article
from .entities.roles import leading_role


@dataclass(eq=False, slots=True)
class Pool:
    event_type: EventType
    mentions: list[Event]
    pin: str | None = None

    @property
    def happening(self) -> Happening:
        """A reviewer's word comes first. Of several windows, any may call it news or give its date."""
        reports = [event.report for event in self.mentions if event.report]
        reports = [report for report in reports if report.reviewed or report.main_reviewed] or reports
        first = min(reports, key=lambda report: (report.subject is None, not report.main))
        occurred = next((report.occurred for report in (first, *reports) if report.occurred), None)
        return first if occurred is first.occurred else first.model_copy(update={"occurred": occurred})

    @property
    def modality(self) -> Modality:
        counts = Counter(event.modality for event in self.mentions)
        return "actual" if counts["actual"] else counts.most_common(1)[0][0]


def pools(
    article: Article, events: Sequence[Event], pins: Mapping[str, str], corrected: Collection[tuple[str, str]]
) -> list[Pool]:
    """In the order of the text. A general remark is in none, nor is a denial or prospect that is about nobody.

    `pins` gives the incident that a reviewer has put an event in, and `corrected` the roles that one has settled.
    """
    labelled: dict[tuple[str, str], Pool] = {}
    for event in events:
        event_type = article.schema.event_type(event.event_type)
        if event_type and event.report and event.modality != "generic":
            event = _as_corrected(article, event, event_type, corrected)
            key = event.event_type, event.happening or f"{event.id}:"
            labelled.setdefault(key, Pool(event_type, [])).mentions.append(event)
    found = _pinned(_by_subject(article, labelled), pins)
    for pool in found:
        pool.mentions.sort(key=lambda event: (event.trigger.start, event.trigger.end, event.id))
    kept = [pool for pool in found if pool.modality == "actual" or pool.happening.subject or pool.pin]
    return sorted(kept, key=lambda pool: pool.mentions[0].trigger.start)


def _as_corrected(
    article: Article, event: Event, event_type: EventType, corrected: Collection[tuple[str, str]]
) -> Event:
    """A mention whose leading role a reviewer has filled or emptied is about whomever that role now holds."""
    role, report = leading_role(event_type), event.report
    is_given = role is not None and event.review == "added" and role.name in event.arguments
    if not (role and report) or report.reviewed or not (is_given or (event.id, role.name) in corrected):
        return event
    subject = None
    for argument in event.arguments.get(role.name, [])[:1]:
        span = next((reference.evidence for reference in article.links.of(role, argument)), argument)
        subject = Evidence(text=span.text, start=span.start, end=span.end)
    is_same = _subject_key(article, subject) == _subject_key(article, report.subject)
    # The reader's doubt about whose news it is does not outlast the correction of a mention that had no subject.
    update = {"subject": subject, "confidence": 1.0, "leads": True, "main": report.main or report.subject is None}
    update |= {} if is_same else {"occurred": None}
    label = event.happening if is_same else None
    return event.model_copy(update={"happening": label, "report": report.model_copy(update=update)})


def _by_subject(article: Article, labelled: Mapping[tuple[str, str], Pool]) -> list[Pool]:
    """Happenings of one subject are one, unless the same window told them apart. A denial follows what it denies."""
    merged: list[Pool] = []
    known: dict[tuple[str, str], list[tuple[Pool, set[str]]]] = {}
    for (name, label), pool in sorted(labelled.items(), key=lambda item: item[1].modality != "actual"):
        happening, window = pool.happening, label.partition(":")[0]
        subject = _subject_key(article, happening.subject)
        namesakes = known.setdefault((name, subject), []) if subject else []
        free = [entry for entry in namesakes if window not in entry[1] or pool.modality != "actual"]
        if free:
            home, windows = min(free, key=lambda entry: entry[0].happening.main != happening.main)
            home.mentions += pool.mentions
            windows.add(window)
        else:
            merged.append(pool)
            namesakes.append((pool, {window}))
    return merged


def _pinned(found: Sequence[Pool], pins: Mapping[str, str]) -> list[Pool]:
    """Mentions pinned to one incident become one pool. An unpinned one follows the nearest pinned in its own."""
    regrouped: dict[object, Pool] = {}
    for pool in found:
        pinned = [event for event in pool.mentions if event.id in pins]
        if not pinned:
            regrouped[pool] = pool
        for event in pool.mentions if pinned else ():
            nearest = min(pinned, key=lambda other: abs(other.trigger.start - event.trigger.start))
            pin = pins.get(event.id) or pins[nearest.id]
            regrouped.setdefault((pin, event.event_type), Pool(pool.event_type, [], pin)).mentions.append(event)
    return list(regrouped.values())


def _subject_key(article: Article, subject: Evidence | None) -> str:
    reference = subject and article.links.of_subject(subject)
    return reference.entity.key if reference else plain(subject.text) if subject else ""
