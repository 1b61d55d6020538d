"""The pipeline's results as predictions: scored at once, and saved in a form that scores the same later."""

import json
from collections.abc import Iterable, Iterator
from typing import TextIO

from platformdirs import user_data_path

from ..schemas.errors import InputError
from ..service.extraction import Result
from ..settings.all import Settings
from .reading import Dataset
from .rows import Measured, RecordRow


def evaluation_store(settings: Settings) -> str | None:
    """A store of its own unless one is named, so that test data stays out of exports, incidents and webhooks."""
    if settings.db or settings.broker:
        return settings.db
    return str(user_data_path("eventwire", appauthor=False) / "evaluation.db")


def collect(
    results: Iterable[Result | InputError], predictions: Dataset, saved: TextIO | None
) -> Iterator[Result | InputError]:
    """Pass results on, adding each to `predictions` and writing it to `saved`."""
    for result in results:
        if isinstance(result, Result):
            tally = result.tally
            measured = Measured(
                seconds=tally.get("milliseconds", 0) / 1000,
                proposed=tally.get("proposed", 0),
                invented=tally.get("invented", 0),
            )
            row = result.record.model_dump(mode="json") | {"evaluation": measured.model_dump()}
            predictions.passages.append(RecordRow.model_validate(row).passage(predictions.name, 0, predicted=True))
            if saved:
                saved.write(json.dumps(row, ensure_ascii=False) + "\n")
        yield result
