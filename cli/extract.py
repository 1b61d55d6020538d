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
def extract(inputs: Inputs, settings: Settings) -> None:
    """Extract events from documents and print one record for each.

    Running the same command again resumes it, and repeats no finished model call.
    """
    from ..producers.inputs import read_inputs
    from ..tasks.snapshots import make_snapshot
    from ..workers.extraction import Extraction
    from .output import opened
    from .report import follow

    snapshot = make_snapshot(settings)
    with Extraction(settings) as extraction:
        extraction.start(snapshot)
        with opened(settings, inputs) as out:
            follow(extraction, extraction.run(read_inputs(inputs, settings), snapshot), settings, out)
