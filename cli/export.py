"""`eventwire export`."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Annotated, get_args

import typer

from ..schemas.errors import ConfigurationError
from ..settings.all import Settings
from ..settings.output import OutputSettings
from ..settings.runtime import StoreSettings
from .options import uses

if TYPE_CHECKING:
    from ..schemas.record import Record


@uses(OutputSettings, "min_confidence", StoreSettings)
def export(
    settings: Settings,
    status: Annotated[list[str] | None, typer.Option(help="Only documents with this status. Repeatable.")] = None,
    source: Annotated[str | None, typer.Option(help="Only sources whose path or address contains this.")] = None,
    schema: Annotated[str | None, typer.Option(metavar="NAME|FILE", help="Only extractions with this schema.")] = None,
    since: Annotated[str | None, typer.Option(metavar="DATE", help="Only documents stored or revised since.")] = None,
    event_type: Annotated[
        list[str] | None, typer.Option("--type", help="Only events of this type. Repeatable.")
    ] = None,
    modality: Annotated[list[str] | None, typer.Option(help="Only events of this modality. Repeatable.")] = None,
) -> None:
    """Print the newest version of every stored document, extracted or not.

    With --type, --modality or --min-confidence, documents that have no such event are left out.
    """
    from pathlib import Path

    from ..schemas.event import Modality
    from ..schemas.loading import load_schema
    from ..schemas.record import Status
    from ..store.database import Store
    from ..store.records import Selection, all_records
    from .output import opened, write

    for flag, values, allowed in (("--status", status, Status), ("--modality", modality, Modality)):
        if unknown := set(values or ()) - set(get_args(allowed)):
            raise ConfigurationError(f"{flag} {min(unknown)!r}: choose from {', '.join(get_args(allowed))}")
    name = load_schema(schema).name if schema and Path(schema).is_file() else schema
    selection = Selection(statuses=status or (), source=source, schema=name, since=_moment(since) if since else None)
    with Store(settings.db) as store, opened(settings) as out:
        records: Iterable[Record] = all_records(store.reading, selection)
        if event_type or modality or settings.min_confidence:
            records = _with_events(records, event_type or [], modality or [], settings.min_confidence)
        write(records, settings, out)


def _moment(text: str) -> datetime:
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        raise ConfigurationError(f"--since {text!r}: write a date as 2026-03-16 or 2026-03-16T09:00Z") from None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def _with_events(
    records: Iterable["Record"], types: list[str], modalities: list[str], confidence: float
) -> Iterator["Record"]:
    from ..schemas.ontology import name_key

    keys = set(map(name_key, types))
    for record in records:
        events = [
            event
            for event in record.events
            if (not keys or name_key(event.event_type) in keys)
            and (not modalities or event.modality in modalities)
            and event.confidence >= confidence
        ]
        if events:
            yield record.model_copy(update={"events": events})
