"""What is observed of a mention, a date and an argument, to tell whether each belongs to a subject's happening."""

import math
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from ...schemas.event import Argument, Event
from ...schemas.ontology import Role
from ...text.english.modality import judge_modality
from ...text.times import days_of
from ...text.words import plain
from ..cells import is_empty
from ..dating import dates_in, dates_the_telling
from ..entities.spotting import Spot
from .network import Observation
from .subjects import SubjectCandidate, TypeReading, context_words, spot_of, tokens
from .vetoes import Vetoes

_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_WORDS_READ = 50
_MAX_DATES = 30


class SubjectReading:
    """One type's mentions, as they stand to one subject."""

    def __init__(self, reading: TypeReading, subject: SubjectCandidate, chance: float) -> None:
        self.reading, self.subject, self._chance = reading, subject, chance
        self._article = article = reading.article
        self._named_in = [article.sentence_number(spot.start) for spot in subject.spots if spot.field == "text"]
        self._opening = {*tokens(article.headline), *tokens(article.text[:400])}

    @cached_property
    def vetoes(self) -> Vetoes:
        return Vetoes(self.reading, self.subject)

    def of_mentions(self) -> list[Observation]:
        article, observed = self._article, []
        last_rival = -99
        for index, event in enumerate(self.reading.mentions):
            number = article.sentence_number(event.trigger.start)
            sentence = self._sentence(number)
            numbers = self._of_sentence(number) | {
                "confidence": event.confidence,
                event.modality: 1,
                "first mention": index == 0,
                "only mention": len(self.reading.mentions) == 1,
                "after a rival": 1 / (1 + number - last_rival),
                "arguments": math.log1p(len(event.arguments)),
                "its time's age": max(
                    (self._age(value) for values in event.arguments.values() for value in values), default=0
                ),
            }
            for candidate, role in self.reading.named_by(event):
                who = "subject" if candidate is self.subject else "name" if candidate.entity else "description"
                who = "namesake" if who == "name" and candidate.words & self.subject.words else who
                numbers[f"{who} as {'leading' if role is self.reading.leading else role.kind}"] = 1
            last_rival = number if self.vetoes.bars(event) else last_rival
            words = [*tokens(sentence.text)[:_WORDS_READ], *context_words(article.text, event.trigger)]
            observed.append(Observation(numbers, words, ([spot_of(event.trigger)], [sentence])))
        return observed

    def of_dates(self, members: Sequence[Event]) -> tuple[list[Argument], list[Observation]]:
        """The mentions' own times, and every other date in the article that is not still to come."""
        article, event_type = self._article, self.reading.event_type
        own = {id(event) for event in members}
        timed = [
            (event, value)
            for event in self.reading.mentions
            for role in event_type.roles
            for value in event.arguments.get(role.name, ())
            if role.kind == "time" and isinstance(value.value, str) and days_of(value.value)
        ]
        given = list({value.start: value for event, value in timed if id(event) in own}.values())[:_MAX_DATES]
        found = dates_in(article.text, article.published, _MAX_DATES)
        dates = given + [date for date in found if not any(_overlap(date, other) for other in given)]
        dates = [date for date in dates if self._age(date) >= 0]
        repeats = Counter(date.value for date in dates)
        actual = sorted(event.trigger.start for event in members if event.modality == "actual")
        others = {article.sentence_number(e.trigger.start) for e in self.reading.mentions if id(e) not in own}
        observed = []
        for index, date in enumerate(dates):
            number = article.sentence_number(date.start)
            holders = [event for event, value in timed if _overlap(value, date)]
            gap = min((abs(start - date.start) for start in actual), default=9999)
            numbers = self._of_sentence(number) | {
                "age": self._age(date),
                "undated article": article.published is None,
                f"length {len(str(date.value))}": 1,
                "repeats": math.log(repeats[date.value]),
                "dates": math.log(len(dates)),
                "earlier dates": math.log1p(sum(other.start < date.start for other in dates)),
                "oldest": date.value == min(repeats, key=str),
                "own time": max((event.confidence for event in holders if id(event) in own), default=0),
                "actual time": index < len(given) and any(event.modality == "actual" for event in holders),
                "another's time": any(id(event) not in own for event in holders),
                "near a trigger": 1 / math.log(3 + gap / 10),
                "with a mention": number in map(article.sentence_number, actual),
                "with another's mention": number in others,
                "dates the telling": dates_the_telling(date, article.text, article.sentences[number]),
            }
            words = context_words(article.text, date) + [f"is {word}" for word in tokens(date.text) if word.isalpha()]
            observed.append(Observation(numbers, words, ([spot_of(date)], [self._sentence(number)])))
        return dates, observed

    def of_values(self, members: Sequence[Event]) -> tuple[list[tuple[Event, Role, Argument]], list[Observation]]:
        article = self._article
        values = [
            (event, role, value)
            for event in members
            for role in self.reading.event_type.roles
            for value in event.arguments.get(role.name, ())
            if role.kind != "time" and not is_empty(value, role)
        ]
        repeats = Counter((role.name, plain(value.text)) for _, role, value in values)
        in_role = Counter(role.name for _, role, _ in values)
        headline = set(tokens(article.headline))
        observed = []
        for event, role, value in values:
            number = article.sentence_number(event.trigger.start)
            entities = [reference.entity for reference in article.links.of(role, value)]
            numbers = self._of_sentence(number) | {
                f"role {role.name}": 1,
                f"kind {role.kind}": 1,
                event.modality: 1,
                "denied by grammar": judge_modality(article.text, event.trigger.start, event.trigger.end) == "negated",
                "confidence": event.confidence,
                "tagger's confidence": value.confidence or 0,
                "repeats": math.log(repeats[role.name, plain(value.text)]),
                "others in the role": math.log(in_role[role.name]),
                "in headline": not headline.isdisjoint(word for word in tokens(value.text) if len(word) > 2),
                "named": bool(entities),
                "is the subject": self.subject.entity in entities,
                "spots": math.log1p(sum(len(entity.spots) for entity in entities[:1])),
                "has a value": value.value is not None,
                "far from its trigger": math.log1p(abs(value.start - event.trigger.start) / 10),
            }
            spans = ([spot_of(value)], [spot_of(event.trigger)])
            observed.append(Observation(numbers, context_words(article.text, value), spans))
        return values, observed

    def _sentence(self, number: int) -> Spot:
        start, end = self._article.sentences[number]
        return Spot(self._article.text[start:end], start, end)

    def _of_sentence(self, number: int) -> dict[str, float]:
        article, sentence = self._article, self._sentence(number)
        earlier = bisect_left(self._named_in, number + 1)
        since = number - self._named_in[earlier - 1] if earlier else None
        entities = {article.names.at(spot) for spot in article.names.within(sentence.start, sentence.end)}
        strangers = [entity for entity in entities if self._opening.isdisjoint(entity.words)]
        long_words = {word for word in tokens(sentence.text) if len(word) > 4}
        this_year = article.published.year if article.published else 9999
        return {
            f"type {self.reading.event_type.name}": 1,
            "subject is news": self._chance,
            "sentences": math.log(len(article.sentences)),
            "place": math.log1p(number),
            "place, relative": number / len(article.sentences),
            "names the subject": since == 0,
            "after the subject": 0 if since is None else 1 / (1 + since),
            "strangers": math.log1p(len(strangers)),
            "passing strangers": math.log1p(sum(len(entity.spots) < 3 for entity in strangers)),
            "like the opening": len(long_words & self._opening) / (1 + len(long_words)),
            "earlier year": any(int(year) < this_year for year in _YEAR.findall(sentence.text)),
        }

    def _age(self, value: Argument) -> float:
        """The logarithm of the days from a date to the article; -1 if it is later, and 0 for any other value."""
        span = days_of(value.value) if isinstance(value.value, str) else None
        if span is None or self._article.published is None:
            return 0
        if (span[0] - self._article.published).days > 1:
            return -1
        return math.log1p(max(0, (self._article.published - span[1]).days)) / 3


def _overlap(one: Argument, other: Argument) -> bool:
    return one.start < other.end and other.start < one.end
