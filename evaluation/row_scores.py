"""Scoring the default rows of the table of incidents against a key. docs/evaluation.md defines the measures."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from ..resolving.regrouping import Regrouping
from ..schemas.document import Document
from ..schemas.event import Event
from ..schemas.incident import Incident
from ..schemas.ontology import Schema
from .happenings import arriving
from .key import KeyedHappening

Verdict = Literal["right", "repeat", "mixed", "wrong"]


@dataclass(frozen=True, slots=True)
class JudgedRow:
    incident: Incident
    articles: set[str]
    verdict: Verdict
    happening: KeyedHappening | None


@dataclass(frozen=True, slots=True)
class Cells:
    """Among the right rows."""

    right: int
    given: int
    stated: int
    """The rows whose happening has one in the key."""


@dataclass(frozen=True, slots=True)
class RowScores:
    rows: int
    verdicts: dict[Verdict, int]
    precision: float
    recall: float
    dates: Cells
    figures: Cells


def judge_rows(
    articles: Sequence[Document], events: Mapping[str, Sequence[Event]], schema: Schema, key: Sequence[KeyedHappening]
) -> list[JudgedRow]:
    """`events` go by the id of each article's document, and the key by its source's id."""
    sources: dict[str, set[str]] = {}
    with Regrouping() as regrouping:
        resolved = [
            (article, regrouping.add(arriving(article), schema, article.text, events.get(article.id, ())))
            for article in articles
        ]
        successors = regrouping.successors()
        for article, own in resolved:
            for incident_id in filter(None, (event.incident_id for event in own)):
                sources.setdefault(successors.get(incident_id, incident_id), set()).add(article.source_id or "")
        incidents = regrouping.incidents(list(sources))
    rows = [incident for incident in incidents if incident.is_news]
    return list(_judged(sorted(rows, key=lambda row: -row.mentions), sources, key))


def score_rows(judged: Sequence[JudgedRow], key: Sequence[KeyedHappening], schema: Schema, read: set[str]) -> RowScores:
    """Recall counts the happenings that are the news of the articles that were `read`."""
    right = [(row.incident, row.happening) for row in judged if row.verdict == "right" and row.happening]
    news = {id(happening) for happening in key if read.intersection(happening.main)}
    found = news.intersection(id(happening) for _, happening in right)
    dates = [line.is_dated(row.occurred) for row, line in right if row.occurred and line.occurred]
    figures = [figure in line.figures for row, line in right for figure in _first_figures(row, schema)]
    return RowScores(
        rows=len(judged),
        verdicts=dict(Counter(row.verdict for row in judged)),
        precision=round(100 * len(right) / max(1, len(judged)), 1),
        recall=round(100 * len(found) / max(1, len(news)), 1),
        dates=Cells(dates.count(True), len(dates) - dates.count(None), sum(bool(line.occurred) for _, line in right)),
        figures=Cells(sum(figures), len(figures), sum(bool(line.figures) for _, line in right)),
    )


def _judged(
    rows: Sequence[Incident], sources: Mapping[str, set[str]], key: Sequence[KeyedHappening]
) -> Iterator[JudgedRow]:
    seen: set[tuple[int, str]] = set()
    for row in rows:
        own = sources[row.id]
        shared = {
            number: len(own.intersection(line.main + line.recalled))
            for number, line in enumerate(key)
            if line.has_type(row.event_type)
            and not own.isdisjoint(line.main + line.recalled)
            and line.is_named(row.subject)
        }
        if not shared:
            yield JudgedRow(row, own, "wrong", None)
            continue
        number = max(
            shared, key=lambda n: (shared[n], not own.isdisjoint(key[n].main), (n, row.event_type) not in seen)
        )
        is_repeat, is_whole = (number, row.event_type) in seen, shared[number] == len(own)
        yield JudgedRow(row, own, "repeat" if is_repeat else "right" if is_whole else "mixed", key[number])
        seen.add((number, row.event_type))


def _first_figures(row: Incident, schema: Schema) -> list[object]:
    """Of its counts and sums. Damage is an estimate, which a key does not list."""
    event_type = schema.event_type(row.event_type)
    roles = [role for role in event_type.roles if role.kind in ("count", "amount")] if event_type else []
    firsts = (row.facts.get(role.name, [])[:1] for role in roles if "damage" not in role.name)
    return [fact.value for facts in firsts for fact in facts if fact.value is not None]
