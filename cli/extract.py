"""`eventwire extract`."""

from typing import Annotated

import typer

from ..settings.all import Settings
from ..settings.files import FileSettings
from ..settings.method import MethodSettings, TaskSettings
from ..settings.model import LimitSettings, ModelSettings
from ..settings.output import OutputSettings
from ..settings.runtime import StoreSettings, SubmitSettings, WorkerSettings
from .options import uses

Inputs = Annotated[list[str], typer.Argument(metavar="INPUT...", help="Files, folders, URLs, or - for standard input.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Print the documents, calls, tokens and cost; call nothing.")]

WHAT_TO_READ = (
    TaskSettings,
    ModelSettings,
    FileSettings,
    "allow_host",
    "full_text",
    MethodSettings,
    StoreSettings,
    SubmitSettings,
)


@uses(*WHAT_TO_READ, OutputSettings, LimitSettings, WorkerSettings)
def extract(inputs: Inputs, settings: Settings, dry_run: DryRun = False) -> None:
    """Extract events from documents and print one record for each.

    Running the same command again resumes it, and repeats no finished model call.
    """
    from ..producers.inputs import read_inputs
    from ..service.extraction import Extraction
    from ..service.profiles import ExtractionRequest
    from .estimates import estimate_inputs
    from .output import opened
    from .report import follow

    request = ExtractionRequest(settings)
    if dry_run:
        estimate_inputs(inputs, request, settings, redo_pruned=True)
        return
    with Extraction(settings) as extraction:
        targets = request.targets(extraction.store)
        extraction.start(targets)
        with opened(settings, inputs) as out:
            follow(extraction, extraction.run(read_inputs(inputs, settings), targets), settings, out)
