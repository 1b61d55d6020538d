"""`eventwire retry`."""

import sys
from typing import Annotated

import typer

from ..settings.all import Settings
from ..settings.method import TaskSettings
from ..settings.model import LimitSettings, ModelSettings
from ..settings.output import OutputSettings
from ..settings.runtime import StoreSettings, WorkerSettings
from .options import uses
from .show import document_id


@uses(StoreSettings, ModelSettings, TaskSettings, OutputSettings, LimitSettings, WorkerSettings)
def retry(
    settings: Settings,
    references: Annotated[list[str] | None, typer.Argument(metavar="[ID]...", help="Default: all that failed.")] = None,
) -> None:
    """Replay the failed steps of failed and partial documents.

    Each keeps the schema, prompts and model that it was submitted with; to change those, extract it again.
    With --broker the workers do it, and this command returns at once.
    """
    from ..store.extractions import replay
    from ..workers.broker import broker_kind
    from ..workers.extraction import Extraction
    from .output import opened
    from .report import follow
    from .terminal import counted

    with Extraction(settings) as extraction:
        with extraction.store.reading() as connection:
            ids = [document_id(connection, each) for each in references] if references else None
        if broker_kind(settings) != "memory":
            queued = extraction.store.run(lambda connection: replay(connection, ids))
            print(f"Queued {counted(len(queued), 'document')} again.", file=sys.stderr)
            return
        with opened(settings) as out:
            follow(extraction, extraction.replay(ids), settings, out)
