"""`--dry-run`: what some work would cost."""

import json
from collections.abc import Sequence
from dataclasses import asdict

import typer

from ..llm.prices import Prices
from ..producers.inputs import read_inputs
from ..schemas.document import Document
from ..schemas.errors import InputError
from ..service.estimates import Estimate, Estimator, expense
from ..service.intake import batches
from ..service.profiles import ExtractionRequest
from ..settings.all import Settings
from .options import store_of
from .report import report_input_error
from .terminal import counted, plain


def estimate_inputs(inputs: Sequence[str], request: ExtractionRequest, settings: Settings, redo_pruned: bool) -> None:
    """Read the inputs and store nothing. Exits with 1 if one cannot be read."""
    unreadable = 0
    with store_of(settings) as store:
        estimators = [Estimator(store, target, Prices(settings)) for target in request.targets(store, save=False)]
        for batch in batches(read_inputs(inputs, settings)):
            for error in (item for item in batch if isinstance(item, InputError)):
                report_input_error(error)
                unreadable += 1
            for estimator in estimators:
                estimator.add_documents([item for item in batch if isinstance(item, Document)], redo_pruned)
    for estimator in estimators:
        print_estimate(estimator.estimate, as_json=settings.format == "jsonl")
    if unreadable:
        raise typer.Exit(1)


def print_estimate(estimate: Estimate, as_json: bool) -> None:
    if as_json:
        print(json.dumps(asdict(estimate) | {"cost": round(estimate.cost, 9)}))
        return
    done = f" ({estimate.already_done:,} more already done)" if estimate.already_done else ""
    print(plain(f"Profile {estimate.profile}: {counted(estimate.documents, 'document')}{done}; {expense(estimate)}."))
