"""`eventwire cancel`."""

from typing import Annotated

import typer

from ..schemas.errors import ConfigurationError
from ..settings.all import Settings
from ..settings.runtime import StoreSettings
from .options import Yes, store_of, uses
from .terminal import confirm, counted, say


@uses(StoreSettings)
def cancel(
    settings: Settings,
    references: Annotated[list[str] | None, typer.Argument(metavar="[ID]...", help="As for `show`.")] = None,
    everything: Annotated[bool, typer.Option("--all", help="All queued and running work.")] = False,
    profiles: Annotated[
        list[str] | None, typer.Option("--profile", metavar="NAME", help="Only this profile's. Repeatable.")
    ] = None,
    source: Annotated[str | None, typer.Option(help="Only sources whose path or address contains this.")] = None,
    yes: Yes = False,
) -> None:
    """End queued and running work, with the status `cancelled`.

    The documents stay. Submitting them again, or `rerun`, goes on from the steps that they had finished.
    """
    from ..schemas.queries import WorkFilter
    from ..service import work
    from ..service.profiles import check_known
    from ..service.records import find_document

    if not (references or everything or profiles or source):
        raise ConfigurationError("say what to cancel: ids, --profile, --source or --all")
    if references and everything:
        raise ConfigurationError("give ids or --all, not both")
    with store_of(settings) as store:
        check_known(store, profiles or ())
        wanted = WorkFilter([find_document(store, reference) for reference in references or ()], profiles or (), source)
        if not references and (count := len(work.unfinished(store, wanted))):
            confirm(f"Cancel {counted(count, 'unfinished document')}?", yes)
        cancelled = work.cancel(store, wanted)
        copied = work.replace_unread_originals(store)
    say(f"Cancelled {counted(cancelled, 'document')}." if cancelled else "Nothing that matches is queued or running.")
    if copied:
        say(f"Another feed's copy is queued in place of {counted(copied, 'document')}; `cancel` ends those too.")
