"""What is right for one labelled article: its happenings, and which of them each sentence mentions."""

from collections import Counter
from collections.abc import Sequence
from copy import copy

from ...evaluation.key import KeyedHappening
from ...evaluation.labels import Label
from ...incidents.article import Article
from ...schemas.event import Argument, Event
from ...schemas.ontology import Role
from ...text.spans import overlap
from ...text.words import plain


def reported(labels: Sequence[Label], article_id: str) -> list[KeyedHappening]:
    """The happenings that a teacher or a reviewer gave with the events, in the form of a key."""
    found: dict[str, KeyedHappening] = {}
    for label in labels:
        if (report := label.report) and label.modality in ("actual", None) and label.happening:
            names = report.subject.text.split(", ")[:1] if report.subject else []
            line = found.setdefault(label.happening, KeyedHappening(types=[], names=names, id=label.happening))
            line.types.append(label.event_type)
            (line.main if report.main else line.recalled).append(article_id)
            line.occurred += [str(report.occurred.value)] if report.occurred and report.occurred.value else []
            line.figures += [value.value for value in label.values if isinstance(value.value, int | float)]
    return list(found.values())


class Answers:
    def __init__(
        self, article: Article, article_id: str, labels: Sequence[Label], happenings: Sequence[KeyedHappening]
    ) -> None:
        self.article, self.happenings, self._id = article, happenings, article_id
        # A key gives a flaw both its types, even where the labels say that its patch is only promised.
        actual = {label.event_type for label in labels if label.modality in ("actual", None)}
        self._unrealised = {label.event_type for label in labels if label.modality != "generic"} - actual
        groups: dict[object, list[Label]] = {}
        for label in labels:
            groups.setdefault(label.happening or label, []).append(label)
        self._labels = [
            (label, line) for group in groups.values() for line in [self._line_of(group)] for label in group
        ]

    def of_excerpt(self, first: int, last: int, with_headline: bool) -> "Answers":
        """For some of its sentences alone, as a feed's summary is. Spaces keep the offsets."""
        whole = self.article
        start, end = whole.sentences[first][0], whole.sentences[last][1]
        events = [event for event in whole.events if _lies_in(event, start, end)]
        excerpt, headline = copy(self), whole.headline if with_headline else None
        excerpt.article = Article(" " * start + whole.text[start:end], headline, whole.published, events, whole.schema)
        excerpt._labels = [pair for pair in self._labels if overlap(pair[0].trigger, (start, end))]
        return excerpt

    def is_news(self, happening: KeyedHappening) -> bool:
        return self._id in happening.main

    def named(self, event_type: str, subject: str) -> KeyedHappening | None:
        """The happening that a row of this type and subject would be right for, the news first."""
        fitting = (line for line in self.happenings if line.has_type(event_type) and line.is_named(subject, 1))
        return None if event_type in self._unrealised else max(fitting, key=self.is_news, default=None)

    def roles_of(self, event_type: str, subject: str) -> set[str]:
        """Those in which the labels have this name."""
        return {
            role
            for label, _ in self._labels
            for role, place in label.arguments
            if label.event_type == event_type and plain(subject).split()[0] in self._words(place)
        }

    def mentions(self, event: Event, happening: KeyedHappening) -> bool | None:
        """Whether an event is about a happening. None where the labels do not tell."""
        sentence = self.article.sentence_at(event.trigger.start)
        nearby = [pair for pair in self._labels if overlap(pair[0].trigger, sentence)]
        exact = [pair for pair in nearby if overlap(pair[0].trigger, (event.trigger.start, event.trigger.end))]
        if lines := [line for _, line in exact or nearby if line]:
            return any(line is happening for line in lines)
        if nearby:
            return False if all(label.modality == "generic" or label.happening for label, _ in nearby) else None
        named = [line for line in self.happenings if _names_in(line, self._words(sentence))]
        return any(line is happening for line in named) if named else None

    def dates(self, date: Argument, happening: KeyedHappening) -> bool | None:
        """Where a happening's mentions are known, the time that one of them has is right too."""
        own = (label for label, line in self._labels if line is happening and line.id)
        is_labelled = any(overlap(place, (date.start, date.end)) for label in own for _, place in label.arguments)
        return True if is_labelled and not happening.occurred else happening.is_dated(str(date.value))

    def is_fact(self, role: Role, value: Argument, happening: KeyedHappening) -> bool:
        if role.kind in ("count", "amount") and isinstance(value.value, int | float):
            in_key = value.value in happening.figures
            if not in_key or not happening.id:
                return in_key
        return any(
            name == role.name and (overlap(place, (value.start, value.end)) or self._words(place) == plain(value.text))
            for label, line in self._labels
            if line is happening and label.modality in ("actual", None)
            for name, place in label.arguments
        )

    def _line_of(self, group: Sequence[Label]) -> KeyedHappening | None:
        """By its id; else the one that its arguments or sentences name; else the article's news, if it is actual."""
        lines = [line for line in self.happenings if line.has_type(group[0].event_type)]
        if any(line.id for line in self.happenings):
            return next((line for line in lines if line.id == group[0].happening), None)
        votes: Counter[int] = Counter()
        for label in group:
            arguments = " ".join(self._words(place) for _, place in label.arguments)
            sentence = self._words(self.article.sentence_at(label.trigger[0]))
            for number, line in enumerate(lines):
                votes[number] += 3 * _names_in(line, arguments) + _names_in(line, sentence)
        if any(votes.values()):
            return lines[max(votes, key=lambda number: (votes[number], self.is_news(lines[number])))]
        news = [line for line in lines if self.is_news(line)]
        return news[0] if len(news) == 1 and any(label.modality != "generic" for label in group) else None

    def _words(self, place: tuple[int, int]) -> str:
        return plain(self.article.text[slice(*place)])


def _lies_in(event: Event, start: int, end: int) -> bool:
    spans = [event.trigger, *(value for values in event.arguments.values() for value in values)]
    return all(start <= span.start and span.end <= end for span in spans)


def _names_in(happening: KeyedHappening, words: str) -> bool:
    return any(plain(name) in words for name in happening.names)
