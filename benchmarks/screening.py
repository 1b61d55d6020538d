"""What the screen keeps and skips, from definitions alone, and what it costs."""

import itertools
import time
from collections import defaultdict
from collections.abc import Iterator

from eventwire.agents.retrieval.screen import Screen
from eventwire.agents.values import Examples, Window
from eventwire.llm.local.embedder import open_embedder
from eventwire.schemas.loading import load_schema
from eventwire.schemas.ontology import EventType, Schema
from eventwire.text.windows import sentences
from support.labels import SHARED, read_lines

from . import corpus
from .session import Line, Session

_IN_NEWS = ("Conflict:Attack", "Conflict:Demonstrate", "Justice:Arrest-Jail")
"""The types of M2E2 that `news` has too."""
_UNRELATED = Schema(name="unrelated", types=(EventType(name="Eruption", description="A volcano erupts."),))

Text = tuple[str, int]
"""With the number of its labelled events."""


def screen(session: Session) -> Iterator[Line]:
    casie, ace05, news = (_fresh(load_schema(name)) for name in ("casie", "ace05", "news"))
    for split in ("test",) if session.quick or not corpus.IS_REAL else ("dev", "test"):
        mix = corpus.news_mix(split, 50 if session.quick else None)
        yield _kept(f"`casie` on the news mix, {split}", casie, [(row["text"], len(row["events"])) for row in mix])
        if corpus.IS_REAL:
            alone = list(_labelled_sentences(split))
            yield _kept(f"`casie` on single CASIE sentences, {split}", casie, alone)
            around = itertools.cycle(
                row["text"] for row in mix if not row["events"] and not _passes(casie, row["text"])
            )
            buried = [(f"{next(around)}\n\n{text}", count) for text, count in alone]
            yield _kept(f"`casie` on each of those after an article that it skips, {split}", casie, buried)
            rows = corpus.sentences(split)
            yield _kept(f"`ace05` on M2E2 sentences, {split}", ace05, [_counted(row) for row in rows])
            yield _kept(f"`news` on M2E2 sentences, {split}", news, [_counted(row, _IN_NEWS) for row in rows])
    if corpus.IS_REAL and not session.quick:
        rows = read_lines(SHARED / "data/fewevent-wiki/test.jsonl")
        yield _kept(
            "`fewevent` on its sentences, test", _fresh(load_schema("fewevent")), [_counted(row) for row in rows]
        )
    # Nearly nothing matches, so nearly every new word is embedded.
    judge, articles = _fresh(_UNRELATED), corpus.articles()[: session.size(200, 20)]
    costs = []
    for half in (articles[: len(articles) // 2], articles[len(articles) // 2 :]):
        started = time.process_time()
        for row in half:
            _passes(judge, row["text"])
        costs.append(f"{1000 * (time.process_time() - started) / len(half):.0f}")
    yield Line(
        f"Screen, CPU ms per {corpus.NAME} article under an unrelated schema: first {len(half)}, next {len(half)}",
        ", ".join(costs),
    )


def _fresh(schema: Schema) -> Screen:
    return Screen(schema, open_embedder(), lambda: defaultdict(Examples))


def _passes(judge: Screen, text: str) -> bool:
    return judge(Window(text, 0, len(text)))


def _counted(row: dict, types: tuple[str, ...] | None = None) -> Text:
    return row["text"], sum(types is None or event["event_type"] in types for event in row["event_mentions"])


def _labelled_sentences(split: str) -> Iterator[Text]:
    for row in corpus.split(split):
        for start, end in sentences(row["text"]):
            if count := sum(start <= event["trigger"]["start"] < end for event in row["events"]):
                yield row["text"][start:end], count


def _kept(name: str, judge: Screen, texts: list[Text]) -> Line:
    judged = [(_passes(judge, text), count) for text, count in texts]
    kept, total = sum(count for passed, count in judged if passed), sum(count for _, count in judged)
    figure = f"keeps {kept / total:.1%} of {total:,} events"
    if empty := [passed for passed, count in judged if not count]:
        figure += f", skips {empty.count(False) / len(empty):.1%} of {len(empty):,} texts with none"
    return Line(f"Screen, {name}", figure)
