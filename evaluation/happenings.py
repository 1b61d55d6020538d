"""Scoring incidents on articles that are labelled by the happening that they report."""

import random
import statistics
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass

from ..resolving.regrouping import Regrouping
from ..schemas.document import Document
from ..schemas.event import Event
from ..schemas.ontology import Schema, name_key
from ..schemas.work import DocumentInfo
from .tfidf import group_by_wording

SHUFFLES = 5


@dataclass(frozen=True, slots=True)
class LabelledArticle:
    document: Document
    happening: str
    event_type: str | None
    """The type of its happening. None lets every type count."""


@dataclass(frozen=True, slots=True)
class BCubed:
    """Precision and recall averaged over items, and their harmonic mean, in percent."""

    precision: float
    recall: float
    f1: float


@dataclass(frozen=True, slots=True)
class Grouping:
    """One order of arrival."""

    score: BCubed
    main_incidents: float
    """For the median happening, how many different main incidents its articles have."""
    all_incidents: float
    """The same for all their actual incidents of the labelled type, those that they only recall included."""


@dataclass(frozen=True, slots=True)
class GroupingScores:
    articles: int
    happenings: int
    with_an_event: int
    """Articles that gave an actual event of their type."""
    shuffles: list[Grouping]
    baseline: list[BCubed]
    ceiling: BCubed
    """Of perfect grouping, given these events."""


def score_grouping(
    articles: Sequence[LabelledArticle], events: Mapping[str, Sequence[Event]], schema: Schema, seed: int = 0
) -> GroupingScores:
    """`events` go by the id of each article's document."""
    shuffles, baseline = [], []
    for shuffle in range(SHUFFLES):
        shuffled = random.Random(seed + shuffle).sample(articles, len(articles))
        shuffles.append(_group(shuffled, events, schema))
        by_wording = group_by_wording([article.document.text for article in shuffled])
        baseline.append(b_cubed([article.happening for article in shuffled], by_wording))
    found = [bool(_counted(article, events.get(article.document.id, ()))) for article in articles]
    labels = [article.happening for article in articles]
    perfect = [label if found[index] else index for index, label in enumerate(labels)]
    return GroupingScores(len(articles), len(set(labels)), sum(found), shuffles, baseline, b_cubed(labels, perfect))


def b_cubed(gold: Sequence[Hashable], guessed: Sequence[Hashable]) -> BCubed:
    pairs = list(zip(gold, guessed, strict=True))
    both, true_sizes, guessed_sizes = Counter(pairs), Counter(gold), Counter(guessed)
    precision = sum(both[pair] / guessed_sizes[pair[1]] for pair in pairs) / len(pairs)
    recall = sum(both[pair] / true_sizes[pair[0]] for pair in pairs) / len(pairs)
    f1 = 2 * precision * recall / (precision + recall)
    return BCubed(round(100 * precision, 1), round(100 * recall, 1), round(100 * f1, 1))


def mean(scores: Sequence[BCubed]) -> BCubed:
    columns = zip(*((score.precision, score.recall, score.f1) for score in scores), strict=True)
    return BCubed(*(round(statistics.mean(column), 1) for column in columns))


def _group(articles: Sequence[LabelledArticle], events: Mapping[str, Sequence[Event]], schema: Schema) -> Grouping:
    """An article's main incident holds most of its actual events of the labelled type. With none, it stands alone."""
    with Regrouping() as regrouping:
        resolved = [
            regrouping.add(
                arriving(article.document), schema, article.document.text, events.get(article.document.id, ())
            )
            for article in articles
        ]
        successors = regrouping.successors()
    guessed: list[Hashable] = []
    main: dict[str, set[str]] = {article.happening: set() for article in articles}
    every: dict[str, set[str]] = {article.happening: set() for article in articles}
    for index, (article, own) in enumerate(zip(articles, resolved, strict=True)):
        ids = [event.incident_id or "" for event in _counted(article, own)]
        counts = Counter(successors.get(incident_id, incident_id) for incident_id in ids)
        leading = [incident_id for incident_id, _ in counts.most_common(1)]
        guessed.append(leading[0] if leading else index)
        main[article.happening].update(leading)
        every[article.happening].update(counts)
    score = b_cubed([article.happening for article in articles], guessed)
    return Grouping(score, statistics.median(map(len, main.values())), statistics.median(map(len, every.values())))


def _counted(article: LabelledArticle, events: Sequence[Event]) -> list[Event]:
    wanted = article.event_type and name_key(article.event_type)
    return [event for event in events if event.modality == "actual" and wanted in (None, name_key(event.event_type))]


def arriving(document: Document) -> DocumentInfo:
    return DocumentInfo(
        extraction_id=document.id,
        document_id=document.id,
        source=document.source,
        title=document.title,
        url=None,
        published=document.published,
        revision=1,
        duplicate_of=None,
        profile="evaluation",
        snapshot_id="",
    )
