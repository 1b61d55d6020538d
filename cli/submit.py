"""`eventwire submit`."""

import sys

import typer

from ..schemas.errors import InputError
from ..settings.all import Settings
from .extract import WHAT_TO_READ, Inputs
from .options import uses


@uses(*WHAT_TO_READ)
def submit(inputs: Inputs, settings: Settings) -> None:
    """Store documents for the workers, then return."""
    from ..producers.inputs import read_inputs
    from ..store.database import Store
    from ..tasks.snapshots import make_snapshot
    from ..workers.intake import take_in
    from .report import report_input_error
    from .terminal import counted, plain

    snapshot = make_snapshot(settings)
    new = known = unreadable = 0
    with Store(settings.db) as store:
        for batch in take_in(read_inputs(inputs, settings), store, snapshot, settings):
            for item in batch:
                if isinstance(item, InputError):
                    report_input_error(item)
                    unreadable += 1
                else:
                    new, known = new + item.is_new, known + (not item.is_new)
    model = "the local model" if snapshot.local else snapshot.models["planning"]
    remarks = [f"{known:,} already stored"] * bool(known) + [f"{unreadable:,} unreadable"] * bool(unreadable)
    summary = "; ".join([f"Queued {counted(new, 'document')} for {model}, schema {snapshot.ontology.name}", *remarks])
    print(plain(summary) + ".", file=sys.stderr)
    if unreadable:
        raise typer.Exit(1)
