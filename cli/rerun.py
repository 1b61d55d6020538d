"""`eventwire rerun`."""

from functools import partial
from typing import Annotated

import typer

from ..schemas.errors import ConfigurationError
from ..settings.all import Settings
from ..settings.method import MethodSettings, TaskSettings
from ..settings.model import LimitSettings, ModelSettings
from ..settings.output import OutputSettings
from ..settings.runtime import StoreSettings, WorkerSettings
from .extract import DryRun
from .options import Yes, uses
from .output import opened, write
from .terminal import confirm, counted, say

SMALL_SAMPLE = 100
"""A comparison of up to this many documents is not asked about."""


@uses(
    TaskSettings,
    ModelSettings,
    MethodSettings,
    StoreSettings,
    OutputSettings,
    LimitSettings,
    WorkerSettings,
    "allow_host",
)
def rerun(
    settings: Settings,
    since: Annotated[str | None, typer.Option(metavar="DATE", help="Published, or else stored, on or after.")] = None,
    until: Annotated[str | None, typer.Option(metavar="DATE", help="Likewise, on or before.")] = None,
    limit: Annotated[int | None, typer.Option(min=1, metavar="N", help="Only a sample of this many.")] = None,
    diff: Annotated[
        bool, typer.Option("--diff", help="Show the events gained, lost and changed; replace nothing.")
    ] = False,
    dry_run: DryRun = False,
    yes: Yes = False,
) -> None:
    """Extract a profile's stored articles again with its present choices, as the same documents.

    Each keeps its old result until the new one is there, and alerts only if it had never been read whole. With --diff,
    --schema tries a schema that is not yet the profile's, and a later rerun reuses what the comparison paid for.
    """
    from ..llm.prices import Prices
    from ..service import reruns
    from ..service.estimates import expense
    from ..service.extraction import Extraction
    from ..service.filters import read_time
    from ..service.profiles import changed_schema_file
    from .differences import write_differences
    from .estimates import print_estimate
    from .report import follow

    if diff and settings.format not in (None, "pretty", "jsonl"):
        raise ConfigurationError("--diff prints pretty or jsonl")
    first = read_time("--since", since) if since else None
    last = read_time("--until", until, day_ends=True) if until else None
    with Extraction(settings) as extraction:
        store = extraction.store
        plan = reruns.plan_rerun(store, settings, diff, first, last, limit)
        name = plan.profile.name
        if "schema" not in settings.flags and (file := changed_schema_file(plan.profile)):
            say(f"{file} has changed; to use it, run `eventwire profiles add {name} --schema {file}`.")
        if dry_run:
            print_estimate(reruns.estimate_rerun(store, plan, Prices(settings)), as_json=settings.format == "jsonl")
            return
        if not plan.chosen:
            say(f"Nothing to do: {counted(plan.up_to_date, 'record')} of {name} already came from its present choices.")
            return
        extraction.require_chosen_server(plan.target.snapshot, plan.target.server)
        if not yes and (not diff or len(plan.chosen) > SMALL_SAMPLE):
            cost = expense(reruns.estimate_rerun(store, plan, Prices(settings)))
            confirm(
                f"{'Compare' if diff else 'Replace'} the results of {counted(len(plan.chosen), 'document')} ({cost})?",
                yes,
            )
        extraction.start([plan.target])
        with opened(settings) as out:
            show = partial(write_differences, partial(reruns.record_before, store)) if diff else write
            follow(extraction, reruns.run(extraction, plan), settings, out, show)
