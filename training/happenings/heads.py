"""From labelled articles to the four heads, each fitted on what the earlier ones choose."""

import math
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ...evaluation.key import KeyedHappening
from ...incidents.entities.roles import holds_names
from ...incidents.happenings.details import SubjectReading
from ...incidents.happenings.network import Head, Observation, Ranker, Vectors, encoded
from ...incidents.happenings.ranking import IS_NEWS, members_of, ranked
from ...incidents.happenings.subjects import TypeReading
from ...schemas.event import Event
from ...schemas.local import Floats
from .answers import Answers
from .fitting import Choice, fit_head

LEAST_CHOICES = 20
"""A head with fewer is left out."""
UNKNOWN = math.nan
_WHOLE = 6
"""An article with more sentences is also learned from in excerpts."""


@dataclass(frozen=True, slots=True)
class KeyedArticle:
    """Its article's events are a tagger's that has not seen it, since those of a new article will be too."""

    number: int
    answers: Answers
    vectors: Vectors | None = None

    def choice(self, observed: Sequence[Observation], targets: Sequence[Sequence[float]], *more: list[float]) -> Choice:
        for seen in () if self.vectors else observed:  # the ranker for every schema knows no schema's own names
            seen.numbers = {key: value for key, value in seen.numbers.items() if not key.startswith(("type ", "role "))}
            seen.words = [word for word in seen.words if not word.startswith("type ")]
        return Choice(self.number, observed, targets, self.vectors and encoded(observed, self.vectors), *more)


def fit_heads(articles: Sequence[KeyedArticle], seed: int, with_values: bool) -> dict[str, Floats]:
    articles = [*articles, *(short for keyed in articles for short in _excerpts(keyed))]
    readings = [(keyed, reading) for keyed in articles for reading in type_readings(keyed)]
    subjects = fit_head("subject", [subject_choice(keyed, reading) for keyed, reading in readings], seed)
    found = [
        (keyed, *best)
        for (keyed, reading), log_odds in zip(readings, subjects.held_out, strict=True)
        if (best := _best_right_subject(keyed.answers, reading, log_odds))
    ]
    weights = subjects.weights | _fitted("mention", [_mention_choice(*entry) for entry in found], seed)
    if "mention/out" not in weights:
        return {}
    members = [members_of(own, Ranker(weights, keyed.vectors)) for keyed, own, _ in found]
    weights |= _fitted("date", [_date_choice(*entry, own) for entry, own in zip(found, members, strict=True)], seed)
    if with_values:
        values = [_value_choice(*entry, own) for entry, own in zip(found, members, strict=True)]
        weights |= _fitted("value", values, seed)
    return weights


def _excerpts(keyed: KeyedArticle) -> Iterator[KeyedArticle]:
    """Its opening, and passages from further down, where the only names may be bystanders'."""
    article, chance = keyed.answers.article, random.Random(keyed.number)
    if len(article.sentences) <= _WHOLE:
        return
    mentioned = {article.sentence_number(event.trigger.start) for event in article.events if event.modality == "actual"}
    later = sorted(mentioned - {0, 1, 2})
    yield replace(keyed, answers=keyed.answers.of_excerpt(0, chance.randrange(3), chance.random() < 0.5))
    for last in chance.sample(later, min(len(later), 2)):
        yield replace(keyed, answers=keyed.answers.of_excerpt(last - chance.randrange(2), last, False))


def type_readings(keyed: KeyedArticle) -> Iterator[TypeReading]:
    article = keyed.answers.article
    mentioned = {event.event_type for event in article.events if event.modality != "generic"}
    return (TypeReading(article, event_type) for event_type in article.schema.types if event_type.name in mentioned)


def subject_choice(keyed: KeyedArticle, reading: TypeReading) -> Choice:
    answers, name = keyed.answers, reading.event_type.name
    identifying = {role.name for role in reading.event_type.roles if role.identifies}
    naming = {role.name for role in reading.event_type.roles if holds_names(role) and role.kind != "place"}
    naming -= identifying
    targets, preferences = [], []
    for candidate in reading.candidates:
        happening = answers.named(name, candidate.text)
        is_news = bool(happening and answers.is_news(happening))
        roles = answers.roles_of(name, candidate.text) if happening else set()
        targets.append(
            [UNKNOWN, bool(happening), is_news, roles.isdisjoint(naming) if roles & (identifying | naming) else UNKNOWN]
        )
        # Of the names that are right, a product says more than its vendor.
        preferences.append(is_news * (1.0 if roles & identifying else 0.3))
    return keyed.choice(reading.observations(), [*targets, [UNKNOWN] * 4], [*preferences, float(not any(preferences))])


def _best_right_subject(
    answers: Answers, reading: TypeReading, log_odds: Floats
) -> tuple[SubjectReading, KeyedHappening] | None:
    for candidate, chances in list(ranked(reading, log_odds).items())[:3]:
        if happening := answers.named(reading.event_type.name, candidate.text):
            return SubjectReading(reading, candidate, float(chances[IS_NEWS])), happening
    return None


def _mention_choice(keyed: KeyedArticle, own: SubjectReading, happening: KeyedHappening) -> Choice:
    verdicts = (keyed.answers.mentions(event, happening) for event in own.reading.mentions)
    return keyed.choice(own.of_mentions(), [[UNKNOWN if verdict is None else verdict] for verdict in verdicts])


def _date_choice(
    keyed: KeyedArticle, own: SubjectReading, happening: KeyedHappening, members: list[Event]
) -> Choice | None:
    dates, observed = own.of_dates(members)
    verdicts = (keyed.answers.dates(date, happening) for date in dates)
    return keyed.choice(observed, [[UNKNOWN if right is None else right] for right in verdicts]) if dates else None


def _value_choice(
    keyed: KeyedArticle, own: SubjectReading, happening: KeyedHappening, members: list[Event]
) -> Choice | None:
    values, observed = own.of_values(members)
    targets = [[keyed.answers.is_fact(role, value, happening)] for _, role, value in values]
    return keyed.choice(observed, targets) if values else None


def _fitted(head: Head, choices: Sequence[Choice | None], seed: int) -> dict[str, Floats]:
    usable = [choice for choice in choices if choice]
    return fit_head(head, usable, seed).weights if len(usable) >= LEAST_CHOICES else {}
