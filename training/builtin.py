"""Trains the built-in students again, and the ranker that serves every other schema.

    python -m eventwire.training.builtin DATA [casie] [news]

DATA holds the public sets that docs/students.md names. The ranker is fitted when both students are.
"""

import json
import random
import sys
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from ..agents.normalization import normalize
from ..agents.strategies.student.answers import article_of
from ..agents.values import Window
from ..evaluation.key import KeyedHappening, by_article, read_key
from ..evaluation.labels import Label
from ..incidents.happenings.network import GENERAL
from ..llm.local.encoder import DEFAULT
from ..schemas.document import Document
from ..schemas.event import Event
from ..schemas.loading import load_schema
from ..schemas.ontology import Schema
from ..schemas.student import BUILTIN
from . import corpus as corpora
from .builtin_data import NEWS, Row, casie_records, news_records
from .course import Course
from .examples import texts_of
from .happenings.answers import Answers
from .happenings.heads import KeyedArticle, fit_heads
from .happenings.student import happenings_of
from .progress import on_stderr

HELD_OUT = 0.05
CREDITS = {
    "casie": "CASIE, labelled by Satyapanich, Ferraro and Finin (AAAI 2020), with model-labelled happenings",
    "news": "Wikipedia's current events (CC BY-SA 4.0), ECB+, CASIE and invented business news, all model-labelled",
}


def sources(name: str, data: Path) -> tuple[Iterator[Row], list[KeyedHappening]]:
    if name == "casie":
        return casie_records(data), read_key(data / "casie/train-happenings.jsonl")
    return news_records(data, "train"), read_key(NEWS / "train-happenings.jsonl")


def corpus_of(name: str, data: Path) -> corpora.Corpus:
    records, key = sources(name, data)
    with tempfile.TemporaryDirectory() as scratch:
        labels = Path(scratch, f"{name}.jsonl")
        labels.write_text("".join(json.dumps(row) + "\n" for row in records), encoding="utf-8")
        corpus = corpora.from_files([labels], load_schema(name), None)
    if corpus.errors:
        raise corpus.errors[0]
    corpus.key = by_article(key)
    return corpus


def train(name: str, corpus: corpora.Corpus) -> list[KeyedArticle]:
    course = Course(
        schema=load_schema(name),
        folder=BUILTIN / name,
        encoder=DEFAULT,
        hold_out=HELD_OUT,
        seed=0,
        compares=False,
        credit=CREDITS[name],
        progress=on_stderr,
    )
    scores = course.run(corpus).results[0].scores
    print(f"{name}, on the held-out texts: TC {scores['TC'].f1:.1f}, AC {scores['AC'].f1:.1f}")
    return course.keyed


def as_labelled(name: str, corpus: corpora.Corpus) -> Iterator[KeyedArticle]:
    """Each article with its labels for mentions, which are as clean as a strong model's."""
    schema, chance = load_schema(name), random.Random(0)
    learned, _ = corpora.hold_out(corpus, HELD_OUT, 0)
    for number, text in enumerate(texts_of(learned, schema)):
        document, happenings = text.passage.document, happenings_of(text, corpus.key)
        events = [_event(label, document, schema, chance.uniform(0.6, 1)) for label in text.labels]
        if events and happenings is not None:
            events.sort(key=lambda event: event.trigger.start)
            article = article_of(Window.whole(document.text, document.title, document.published), events, schema)
            yield KeyedArticle(number, Answers(article, document.source_id or "", text.labels, happenings))


def fit_ranker(articles: Sequence[KeyedArticle]) -> None:
    weights = fit_heads([replace(keyed, vectors=None) for keyed in articles], 0, with_values=False)
    np.savez_compressed(GENERAL, allow_pickle=False, **{name: row.astype(np.float16) for name, row in weights.items()})


def _event(label: Label, document: Document, schema: Schema, confidence: float) -> Event:
    def span(place: tuple[int, int]) -> Row:
        return {"text": document.text[slice(*place)], "start": place[0], "end": place[1]}

    arguments: dict[str, list[Row]] = {}
    for role, place in label.arguments:
        arguments.setdefault(role, []).append(span(place))
    fields = {"event_type": label.event_type, "trigger": span(label.trigger), "modality": label.modality}
    event = Event.model_validate(fields | {"arguments": arguments, "confidence": confidence})
    (event_type,) = (kind for kind in schema.types if kind.name == label.event_type)
    return normalize(event, event_type, document.text, document.published)


if __name__ == "__main__":
    names = sys.argv[2:] or list(CREDITS)
    if len(sys.argv) < 2 or not set(names) <= set(CREDITS):
        sys.exit(__doc__)
    found = {name: corpus_of(name, Path(sys.argv[1])) for name in names}
    tagged = [article for name, corpus in found.items() for article in train(name, corpus)]
    if set(names) == set(CREDITS):
        fit_ranker([*tagged, *(article for name, corpus in found.items() for article in as_labelled(name, corpus))])
