"""`eventwire watch`."""

from typing import Annotated

import typer

from ..settings.all import Settings
from ..settings.model import LimitSettings
from ..settings.monitoring import MonitoringSettings
from ..settings.output import OutputSettings
from ..settings.runtime import WorkerSettings
from ..settings.web import WebSettings
from .feeds import HOW_TO_FOLLOW, Headers, Parameters
from .options import uses


@uses(*HOW_TO_FOLLOW, "max_backlog", OutputSettings, LimitSettings, WorkerSettings, WebSettings, MonitoringSettings)
def watch(
    settings: Settings,
    urls: Annotated[
        list[str] | None, typer.Argument(metavar="[FEED...]", help="Feeds, or sites that have one, to add first.")
    ] = None,
    header: Headers = None,
    param: Parameters = None,
) -> None:
    """Poll every stored feed and print the events until stopped, with the web page and Flower.

    Started again, it goes on where it stopped.
    """
    from .watching import run

    run(settings, urls or [], header or [], param or [])
