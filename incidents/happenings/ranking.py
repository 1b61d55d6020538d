"""Giving each of an article's mentions its happening, by fitted weights.

For each event type, the `subject` head ranks the article's names against "none". The `mention` head says which mentions
are about the best one, and the `date` and `value` heads which dates and arguments belong to it. Any other mention is
about whomever it names itself.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import sqrt
from statistics import fmean

import numpy as np

from ...schemas.event import Argument, Event, Happening
from ...schemas.local import Floats
from ..article import Article
from ..cells import stands_in
from ..dating import looks_back, times_of
from .details import SubjectReading
from .network import Ranker, chances
from .subjects import SubjectCandidate, TypeReading
from .vetoes import may_head_a_short_text

RANK, IS_SUBJECT, IS_NEWS, LEADS = range(4)
"""The subject head's outputs. The last is whether the subject fills the leading role, as a campaign's name does not."""

NEWS = 0.45
FURTHER_NEWS = 0.6
SUBJECT = 0.35
DATE = 0.78
GUESS = 0.8
"""The chances that make a row the article's news, a second row too, a name a subject, a date the happening's, and a
subject its party though no mention says so. docs/accuracy.md says how they were chosen."""
SHORT = 4
"""Sentences. A text as short as this is taken at its word about its one happening and that happening's time."""


@dataclass(eq=False)
class _Group:
    subject: SubjectCandidate | None
    mentions: list[Event] = field(default_factory=list)
    is_best: bool = False


def with_happenings(article: Article, ranker: Ranker) -> list[Event]:
    """The article's events, each with a `report` unless it is a general remark. One that has a report keeps it."""
    changed: dict[int, Event] = {}
    unread = (event.event_type for event in article.events if event.report is None and event.modality != "generic")
    for name in dict.fromkeys(unread):
        if event_type := article.schema.event_type(name):
            changed |= _TypeHappenings(TypeReading(article, event_type), ranker).events()
    return [_keeping_report(event, changed.get(id(event), event)) for event in article.events]


def _keeping_report(event: Event, guessed: Event) -> Event:
    """A reviewer's report has no label. With the ranker's, it also holds for mentions that a later run finds."""
    return event.model_copy(update={"happening": event.happening or guessed.happening}) if event.report else guessed


def ranked(reading: TypeReading, log_odds: Floats) -> dict[SubjectCandidate, Floats]:
    """Each candidate's chances, the likeliest subject of the news first."""
    order = (-log_odds[:-1, RANK] - log_odds[:-1, IS_NEWS]).argsort(kind="stable")
    return {reading.candidates[index]: chances(log_odds[index]) for index in order}


def members_of(best: SubjectReading, ranker: Ranker) -> list[Event]:
    """Mentions that the reader gave one label stay together, and it is believed where it told two labels apart."""
    scores = ranker.log_odds("mention", best.of_mentions())[:, 0].tolist()
    units: dict[object, list[tuple[Event, float]]] = {}
    for event, score in zip(best.reading.mentions, scores, strict=True):
        if not best.vetoes.bars(event):
            units.setdefault(event.happening or id(event), []).append((event, score))
    means = {key: fmean(score for _, score in unit) for key, unit in units.items()}
    least = min(0, max(means.values(), default=0))
    by_window: dict[object, object] = {}
    for key in sorted(means, key=means.__getitem__, reverse=True):
        if means[key] >= least:
            by_window.setdefault(key.partition(":")[0] if isinstance(key, str) else key, key)
    return sorted(
        (event for key in by_window.values() for event, _ in units[key]), key=lambda event: event.trigger.start
    )


class _TypeHappenings:
    def __init__(self, reading: TypeReading, ranker: Ranker) -> None:
        self._reading, self._ranker = reading, ranker
        log_odds = ranker.log_odds("subject", reading.observations())
        self._odds = ranked(reading, log_odds)
        ranks = np.exp(log_odds[:, RANK] - log_odds[:, RANK].max())
        self._any_news = float(1 - ranks[-1] / ranks.sum())
        self._is_short = len(reading.article.sentences) <= SHORT
        best = next((name for name in self._odds if not self._is_short or may_head_a_short_text(reading, name)), None)
        is_believed = best and (self._odds[best][IS_SUBJECT] >= SUBJECT or self._is_held(best, reading.mentions))
        self._best = self._about(best) if best and is_believed else None

    def events(self) -> dict[int, Event]:
        """By the identity of the events that they replace."""
        changed = {}
        for number, group in enumerate(self._groups()):
            report, confidences = Happening(main=number == 0, occurred=_own_time(self._reading, group.mentions)), {}
            if group.subject:
                own = self._best if self._best and group.is_best else self._about(group.subject)
                report = self._happening(own, group)
                confidences = _confidences(own, group.mentions, self._ranker) if self._ranker.has("value") else {}
            told = {"happening": f"ranked:{self._reading.event_type.name}{number + 1}", "report": report}
            for event in group.mentions:
                arguments = {
                    role: [value.model_copy(update={"confidence": confidences.get(id(value))}) for value in values]
                    for role, values in event.arguments.items()
                }
                changed[id(event)] = event.model_copy(update=told | {"arguments": arguments})
        return changed

    def _groups(self) -> list[_Group]:
        """The best subject's first. Any other mention goes by its own name, or else with the mention before it."""
        reading, sentence_of = self._reading, self._reading.article.sentence_number
        members = members_of(self._best, self._ranker) if self._best else []
        groups: dict[object, _Group] = (
            {"best": _Group(self._best.subject, members, True)} if self._best and members else {}
        )
        taken = set(map(id, members))
        by_label: dict[str | None, _Group] = {}
        last: _Group | None = None
        for event in reading.mentions:
            if id(event) in taken:
                last = None
                continue
            subject = max(
                reading.heads(event), key=lambda head: (bool(head.entity), self._odds[head][IS_SUBJECT]), default=None
            )
            follows = last and sentence_of(event.trigger.start) - sentence_of(last.mentions[-1].trigger.start) <= 1
            last = by_label.get(event.happening) or (last if follows and not event.happening else None)
            if last is None or (subject and subject.entity):
                last = groups.setdefault(subject or event.happening, _Group(subject))
            last.mentions.append(event)
            by_label |= {event.happening: last} if event.happening else {}
        return list(groups.values())

    def _happening(self, own: SubjectReading, group: _Group) -> Happening:
        odds, members = self._odds[own.subject], group.mentions
        is_held = self._is_held(own.subject, members)
        occurred = _date(own, members, self._ranker) if group.is_best and self._ranker.has("date") else None
        if occurred is None and (self._is_short or not group.is_best):
            occurred = _own_time(self._reading, members)
        if all(event.modality != "actual" for event in members):  # the heads have learned only what did happen
            is_news, confidence = group.is_best, max(event.confidence for event in members)
        else:
            is_news, confidence = self._is_news(group, float(odds[IS_NEWS]), is_held), round(float(odds[IS_SUBJECT]), 3)
        is_stood_for = any(
            stands_in(value, self._reading.article.text) for value in self._reading.leading_values(members)
        )
        leads = bool(odds[LEADS] >= (0.5 if is_held or is_stood_for else GUESS))
        return Happening(
            subject=own.subject.evidence, main=is_news, occurred=occurred, confidence=confidence, leads=leads
        )

    def _is_news(self, group: _Group, chance: float, is_held: bool) -> bool:
        article = self._reading.article
        number = article.sentence_number(group.mentions[0].trigger.start)
        is_recent = not looks_back(article.text[slice(*article.sentences[number])], article.published)
        if not group.is_best:
            return chance >= FURTHER_NEWS and is_recent and not (self._best and group.subject is self._best.subject)
        # Several names of one happening share its chance, so that of any name beating "none" counts too.
        if sqrt(chance * self._any_news) >= NEWS:
            return True
        # Without an encoder the weights know less than a mention that opens the text, or is all that it says.
        is_all = self._is_short and len(group.mentions) == len(article.events)
        return is_held and is_recent and (is_all or (number == 0 and not self._ranker.has("value")))

    def _is_held(self, candidate: SubjectCandidate, mentions: Sequence[Event]) -> bool:
        return any(candidate in self._reading.heads(event) for event in mentions)

    def _about(self, candidate: SubjectCandidate) -> SubjectReading:
        return SubjectReading(self._reading, candidate, float(self._odds[candidate][IS_NEWS]))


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
