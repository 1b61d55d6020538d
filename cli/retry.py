"""`eventwire retry`."""

from typing import Annotated

import typer

from ..settings.all import Settings
from ..settings.method import TaskSettings
from ..settings.model import LimitSettings, ModelSettings
from ..settings.output import OutputSettings
from ..settings.runtime import StoreSettings, WorkerSettings
from .options import uses
from .output import opened
from .terminal import counted, say


@uses(StoreSettings, ModelSettings, TaskSettings, OutputSettings, LimitSettings, WorkerSettings)
def retry(
    settings: Settings,
    references: Annotated[list[str] | None, typer.Argument(metavar="[ID]...", help="Default: all that failed.")] = None,
) -> None:
    """Replay the failed steps of failed and partial documents.

    Each keeps the schema, prompts and model that it was submitted with; to change those, use `rerun`.
    With --broker the workers do it, and this command returns at once.
    """
    from ..schemas.queries import WorkFilter
    from ..service import work
    from ..service.extraction import Extraction
    from ..service.profiles import check_known
    from ..service.records import find_document
    from ..workers.broker import broker_kind
    from .report import follow

    with Extraction(settings) as extraction:
        store = extraction.store
        check_known(store, settings.profile)
        wanted = WorkFilter([find_document(store, reference) for reference in references or ()], settings.profile)
        if broker_kind(settings) != "memory":
            say(f"Queued {counted(len(work.retry(store, wanted)), 'document')} again.")
            return
        with opened(settings) as out:
            follow(extraction, extraction.replay(wanted), settings, out)
