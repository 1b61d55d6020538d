"""Running the pipeline for `eventwire eval`, whose results are scored and not printed."""

import io
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import tee

import typer
from platformdirs import user_data_path

from ..schemas.document import Document
from ..service.extraction import Extraction, Result
from ..settings.all import Settings
from ..settings.snapshot import Snapshot, Target
from .report import follow


def extract_all(settings: Settings, snapshot: Snapshot, documents: Sequence[Document]) -> list[Result]:
    """Failed texts are among the results. They are scored too, and decide the exit code later."""
    # An earlier release's results would not score this one.
    target = Target(snapshot.ontology.name, snapshot, exact=True)
    settings = replace(settings, db=_store(settings), format="jsonl")
    with Extraction(settings) as extraction:
        followed, kept = tee(extraction.run(documents, [target]))
        with suppress(typer.Exit):
            follow(extraction, followed, settings, io.StringIO())
        return [result for result in kept if isinstance(result, Result)]


def _store(settings: Settings) -> str | None:
    """A store of its own unless one is named, so that test data stays out of exports, incidents and webhooks."""
    if settings.db or settings.broker:
        return settings.db
    return str(user_data_path("eventwire", appauthor=False) / "evaluation.db")
