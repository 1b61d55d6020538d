"""`eventwire eval` on articles that are labelled by happening, or that have a key of happenings."""

import json
import random
import statistics
from dataclasses import asdict, astuple
from pathlib import Path
from typing import TextIO

import typer

from ..evaluation.happening_labels import read_articles, read_events
from ..evaluation.happenings import GroupingScores, mean, score_grouping
from ..evaluation.key import KeyedHappening, by_article, read_key
from ..evaluation.row_scores import judge_rows, score_rows
from ..schemas.document import Document
from ..schemas.errors import ConfigurationError, InputError
from ..schemas.event import Event
from ..schemas.ontology import Schema
from ..settings.all import Settings
from ..settings.snapshot import Snapshot
from .drawing import console, print_lines, print_table
from .eval_extraction import extract_all
from .output import opened
from .report import report_input_error


def evaluate_grouping(
    file: Path,
    settings: Settings,
    snapshot: Snapshot,
    sample: int | None,
    seed: int,
    predictions: list[Path],
    as_json: bool,
    key_file: Path | None,
) -> None:
    if len(predictions) > 1:
        raise ConfigurationError("grouping is scored on one file of --predictions at a time")
    errors: list[InputError] = []
    key = read_key(key_file) if key_file else []
    articles = read_articles(file, errors, labelled=not key)
    if key and by_article(key).keys().isdisjoint(article.document.source_id for article in articles):
        raise ConfigurationError(f"--happenings {key_file}: its `main` and `recalled` name no `id` of {file}")
    if sample and sample < len(articles):
        articles = random.Random(seed).sample(articles, sample)
    schema = snapshot.ontology
    types = {article.event_type for article in articles if article.event_type} | {
        name for line in key for name in line.types
    }
    if unknown := [name for name in types if not schema.event_type(name)]:
        raise ConfigurationError(
            f"{key_file or file} has the type {min(unknown)!r}, and the schema {schema.name} has not; give --schema"
        )
    documents = [article.document for article in articles]
    if predictions:
        events = read_events(predictions[0], articles, errors)
    else:
        records = (result.record for result in extract_all(settings, snapshot, documents))
        events = {record.id: record.events for record in records if record.status in ("done", "partial")}
    for error in errors:
        report_input_error(error)
    missing = len(articles) - len(events)
    with opened(settings) as out:
        if key:
            _print_rows(out, documents, events, schema, key, as_json)
        elif as_json:
            scores = score_grouping(articles, events, schema, seed)
            means = {"mean": mean([run.score for run in scores.shuffles]), "baseline_mean": mean(scores.baseline)}
            grouping = asdict(scores) | {name: asdict(score) for name, score in means.items()}
            print(json.dumps({"file": str(file), "not_extracted": missing, "grouping": grouping}), file=out)
        else:
            _print(out, file, score_grouping(articles, events, schema, seed), missing)
    if errors or missing:
        raise typer.Exit(1)


def _print(out: TextIO, file: Path, scores: GroupingScores, missing: int) -> None:
    shown = console(out)
    runs = [run.score for run in scores.shuffles]
    named = {
        "Eventwire": mean(runs),
        **{f"  shuffle {number}": score for number, score in enumerate(runs, 1)},
        "TF-IDF baseline": mean(scores.baseline),
        "Perfect grouping of these events": scores.ceiling,
    }
    main = statistics.median(run.main_incidents for run in scores.shuffles)
    every = statistics.median(run.all_incidents for run in scores.shuffles)
    print_lines(
        shown,
        f"{file}. Articles: {scores.articles:,}. Happenings: {scores.happenings:,}.",
        f"Articles with an actual event of their type: {scores.with_an_event:,}. Not extracted: {missing:,}.",
        f"Incidents for the median happening: {main:g} main, and {every:g} with all that its articles mention.",
    )
    rows = [[name, *(f"{figure:.1f}" for figure in astuple(score))] for name, score in named.items()]
    print_table(shown, "Grouping (B-cubed)", ["", "Precision", "Recall", "F1"], rows, numeric=True)


def _print_rows(
    out: TextIO,
    articles: list[Document],
    events: dict[str, list[Event]],
    schema: Schema,
    key: list[KeyedHappening],
    as_json: bool,
) -> None:
    judged = judge_rows(articles, events, schema, key)
    scores = score_rows(judged, key, schema, {article.source_id or "" for article in articles})
    faults = [
        [row.verdict, row.incident.title, ", ".join(sorted(row.articles))] for row in judged if row.verdict != "right"
    ]
    if as_json:
        print(json.dumps(asdict(scores) | {"not_right": faults}), file=out)
        return
    shown = console(out)
    if faults:
        print_table(shown, "Rows that are not right", ["", "Title", "Articles"], sorted(faults))
    lines = [
        ["Rows", f"{scores.rows:,}"],
        *([f"  {verdict}", f"{count:,}"] for verdict, count in sorted(scores.verdicts.items())),
        ["Precision", f"{scores.precision:.1f}"],
        ["Recall of the news", f"{scores.recall:.1f}"],
        *(
            [f"{name}: right, given, stated", f"{cells.right}, {cells.given}, {cells.stated}"]
            for name, cells in (("Dates", scores.dates), ("Figures", scores.figures))
        ),
    ]
    print_table(shown, "Default rows", ["", ""], lines, numeric=True)
