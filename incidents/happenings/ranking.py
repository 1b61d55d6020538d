"""Giving each of an article's mentions its happening, by fitted weights.

For each event type, the `subject` head ranks the article's names against "none". The `mention` head says which mentions
are about the best one, and the `date` and `value` heads which dates and arguments belong to it. Any other mention is
about whomever it names itself.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ...schemas.event import Argument, Event, Happening
from ...schemas.local import Floats
from ..article import Article
from ..dating import times_of
from .details import SubjectReading
from .network import Ranker, chances
from .subjects import SubjectCandidate, TypeReading

RANK, IS_SUBJECT, IS_NEWS, LEADS = range(4)
"""The subject head's outputs. The last is whether the subject fills the leading role, as a campaign's name does not."""

NEWS = 0.5
FURTHER_NEWS = 0.6
SUBJECT = 0.35
DATE = 0.78
GUESS = 0.8
"""The chances that make a row the article's news, a second row too, a name a subject, a date the happening's, and a
subject its party though no mention says so. docs/accuracy.md says how they were chosen."""


@dataclass(eq=False)
class _Group:
    subject: SubjectCandidate | None
    mentions: list[Event] = field(default_factory=list)


def with_happenings(article: Article, ranker: Ranker) -> list[Event]:
    """The article's events, each with a `report` unless it is a general remark. One that has a report keeps it."""
    changed: dict[int, Event] = {}
    unread = (event.event_type for event in article.events if event.report is None and event.modality != "generic")
    for name in dict.fromkeys(unread):
        if event_type := article.schema.event_type(name):
            changed |= _read(TypeReading(article, event_type), ranker)
    return [_keeping_report(event, changed.get(id(event), event)) for event in article.events]


def _keeping_report(event: Event, guessed: Event) -> Event:
    """A reviewer's report has no label. With the ranker's, it also holds for mentions that a later run finds."""
    return event.model_copy(update={"happening": event.happening or guessed.happening}) if event.report else guessed


def ranked(reading: TypeReading, log_odds: Floats) -> dict[SubjectCandidate, Floats]:
    """Each candidate's chances, the likeliest subject of the news first."""
    order = (-log_odds[:-1, RANK] - log_odds[:-1, IS_NEWS]).argsort(kind="stable")
    return {reading.candidates[index]: chances(log_odds[index]) for index in order}


def _read(reading: TypeReading, ranker: Ranker) -> dict[int, Event]:
    odds = ranked(reading, ranker.log_odds("subject", reading.observations()))
    best = next(iter(odds), None)
    if (
        best
        and odds[best][IS_SUBJECT] < SUBJECT
        and not any(best in reading.heads(event) for event in reading.mentions)
    ):
        best = None
    about_best = SubjectReading(reading, best, float(odds[best][IS_NEWS])) if best else None
    changed = {}
    for number, group in enumerate(_groups(reading, about_best, odds, ranker)):
        report = Happening(main=number == 0, occurred=_own_time(reading, group.mentions))
        confidences = {}
        if subject := group.subject:
            own = (
                about_best
                if about_best and subject is best and not number
                else SubjectReading(reading, subject, odds[subject][IS_NEWS])
            )
            report = _happening(own, group.mentions, odds[subject], own is about_best, ranker)
            report = report.model_copy(update={"main": False}) if number and subject is best else report
            confidences = _confidences(own, group.mentions, ranker) if ranker.has("value") else {}
        for event in group.mentions:
            arguments = {
                role: [value.model_copy(update={"confidence": confidences.get(id(value))}) for value in values]
                for role, values in event.arguments.items()
            }
            label = f"ranked:{reading.event_type.name}{number + 1}"
            changed[id(event)] = event.model_copy(update={"happening": label, "report": report, "arguments": arguments})
    return changed


def _happening(own: SubjectReading, members: Sequence[Event], odds: Floats, is_best: bool, ranker: Ranker) -> Happening:
    """The heads have learned only what did happen, so a denial or a prospect is as sure as its mentions."""
    is_actual = any(event.modality == "actual" for event in members)
    is_held = any(own.subject in own.reading.heads(event) for event in members)
    return Happening(
        subject=own.subject.evidence,
        main=bool(odds[IS_NEWS] >= (NEWS if is_best else FURTHER_NEWS)) if is_actual else is_best,
        occurred=_date(own, members, ranker) if is_best and ranker.has("date") else _own_time(own.reading, members),
        confidence=round(float(odds[IS_SUBJECT]), 3) if is_actual else max(event.confidence for event in members),
        leads=bool(odds[LEADS] >= (0.5 if is_held else GUESS)),
    )


def _groups(
    reading: TypeReading, best: SubjectReading | None, odds: dict[SubjectCandidate, Floats], ranker: Ranker
) -> list[_Group]:
    """The best subject's first, if there is one."""
    mentions, sentence_of = reading.mentions, reading.article.sentence_number
    belonging = members_of(best, ranker) if best else []
    groups: dict[object, _Group] = {"best": _Group(best.subject, belonging)} if best and belonging else {}
    taken = set(map(id, belonging))
    by_label: dict[str | None, _Group] = {}
    last: _Group | None = None
    for event in mentions:
        if id(event) in taken:
            last = None
            continue
        named = reading.heads(event)
        subject = max(named, key=lambda candidate: (bool(candidate.entity), odds[candidate][IS_SUBJECT]), default=None)
        follows = last and sentence_of(event.trigger.start) - sentence_of(last.mentions[-1].trigger.start) <= 1
        continued = by_label.get(event.happening) or (last if follows and not event.happening else None)
        is_new = continued is None or (subject is not None and subject.entity is not None)
        last = groups.setdefault(subject or event.happening, _Group(subject)) if is_new or not continued else continued
        last.mentions.append(event)
        by_label |= {event.happening: last} if event.happening else {}
    return list(groups.values())


def members_of(best: SubjectReading, ranker: Ranker) -> list[Event]:
    """Mentions that the reader gave one label stay together, and one that names another party is never a member."""
    mentions = best.reading.mentions
    scores = ranker.log_odds("mention", best.of_mentions())[:, 0].tolist()
    units: dict[object, list[float]] = {}
    free = [(event, score) for event, score in zip(mentions, scores, strict=True) if not best.rivals(event)]
    for event, score in free:
        units.setdefault(event.happening or id(event), []).append(score)
    means = {key: sum(unit) / len(unit) for key, unit in units.items()}
    least = min(0, max(means.values(), default=0))
    return [event for event, _ in free if means[event.happening or id(event)] >= least]


def _date(own: SubjectReading, members: Sequence[Event], ranker: Ranker) -> Argument | None:
    dates, observed = own.of_dates(members)
    if not dates:
        return None
    found = chances(ranker.log_odds("date", observed)[:, 0])
    return dates[found.argmax()].model_copy(update={"confidence": None}) if found.max() >= DATE else None


def _own_time(reading: TypeReading, members: Sequence[Event]) -> Argument | None:
    happened, _ = times_of(reading.article, reading.event_type, members)
    return next((time.model_copy(update={"confidence": None}) for time in happened if time.value), None)


def _confidences(own: SubjectReading, members: Sequence[Event], ranker: Ranker) -> dict[int, float]:
    values, observed = own.of_values(members)
    found = chances(ranker.log_odds("value", observed)[:, 0]).tolist()
    return {id(value): round(chance, 3) for (_, _, value), chance in zip(values, found, strict=True)}
