"""`eventwire export`."""

from functools import partial
from typing import Annotated

import typer

from ..settings.all import Settings
from ..settings.output import OutputSettings
from ..settings.runtime import StoreSettings
from .options import store_of, uses
from .output import opened, write
from .terminal import say


@uses(OutputSettings, "profile", "min_confidence", StoreSettings)
def export(
    settings: Settings,
    search: Annotated[str, typer.Option(metavar="WORDS", help="Only documents whose headline or text has these.")] = "",
    status: Annotated[list[str] | None, typer.Option(help="Only documents with this status. Repeatable.")] = None,
    source: Annotated[str | None, typer.Option(help="Only sources whose path or address contains this.")] = None,
    schema: Annotated[str | None, typer.Option(metavar="NAME|FILE", help="Only extractions with this schema.")] = None,
    since: Annotated[str | None, typer.Option(metavar="DATE", help="Only documents stored or revised since.")] = None,
    event_type: Annotated[
        list[str] | None, typer.Option("--type", help="Only events of this type. Repeatable.")
    ] = None,
    modality: Annotated[list[str] | None, typer.Option(help="Only events of this modality. Repeatable.")] = None,
) -> None:
    """Print every stored document's current record under each profile, extracted or not.

    With --type, --modality or --min-confidence, documents that have no such event are left out.
    """
    from ..schemas.event import Modality
    from ..schemas.queries import RecordFilter
    from ..schemas.record import Status
    from ..service.filters import check_choices, read_time, with_events
    from ..service.incidents import told_by
    from ..service.profiles import check_known
    from ..service.records import all_records, snapshots_with_schema

    check_choices("--status", status or (), Status)
    check_choices("--modality", modality or (), Modality)
    stored_since = read_time("--since", since) if since else None
    with store_of(settings) as store:
        check_known(store, settings.profile)
        snapshots = snapshots_with_schema(store, schema) if schema else []
        wanted = RecordFilter(status or (), source, settings.profile, snapshots, stored_since, search)
        records = all_records(store, wanted)
        if schema and not snapshots:
            say(f"No record was made with a schema named {schema!r}; `eventwire profiles list` shows what there is.")
            records = iter(())
        if event_type or modality or settings.min_confidence:
            records = with_events(records, event_type or [], modality or [], settings.min_confidence or 0)
        with opened(settings) as out:
            # A stored report also holds what its events below --min-confidence say.
            write(records, settings, out, None if settings.min_confidence else partial(told_by, store))
