"""`eventwire submit`."""

from collections import Counter

import typer

from ..schemas.errors import InputError
from ..settings.all import Settings
from .extract import WHAT_TO_READ, DryRun, Inputs
from .options import store_of, uses
from .terminal import counted, say


@uses(*WHAT_TO_READ, "prompt_price", "completion_price", "model_price")
def submit(inputs: Inputs, settings: Settings, dry_run: DryRun = False) -> None:
    """Store documents for the workers, then return."""
    from ..producers.inputs import read_inputs
    from ..service.intake import take_in
    from ..service.profiles import ExtractionRequest
    from .estimates import estimate_inputs
    from .profiles import described
    from .report import report_input_error

    request = ExtractionRequest(settings)
    if dry_run:
        estimate_inputs(inputs, request, settings, redo_pruned=False)
        return
    stored = unreadable = 0
    new: Counter[int] = Counter()
    with store_of(settings) as store:
        targets = request.targets(store)
        for batch in take_in(read_inputs(inputs, settings), store, targets, settings.priority):
            for item in batch:
                if isinstance(item, InputError):
                    report_input_error(item)
                    unreadable += 1
                else:
                    new[stored % len(targets)] += item.is_new
                    stored += 1
    for place, target in enumerate(targets):
        known = stored // len(targets) - new[place]
        remarks = [f"{known:,} already stored"] * bool(known) + [f"{unreadable:,} unreadable"] * bool(unreadable)
        say("; ".join([f"Queued {counted(new[place], 'document')} for {described(target)}", *remarks]) + ".")
    if unreadable:
        raise typer.Exit(1)
