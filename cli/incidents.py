"""`eventwire incidents`."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, TextIO

import typer

from ..schemas.errors import ConfigurationError
from ..settings.all import Settings
from ..settings.output import IncidentFormat, OutputSettings
from .options import store_of, uses
from .output import opened
from .terminal import counted, plain, say

if TYPE_CHECKING:
    from rich.console import RenderableType

    from ..schemas.incident_detail import IncidentDetail

_BY_SUFFIX: dict[str, IncidentFormat] = {".csv": "csv", ".xlsx": "xlsx", ".md": "markdown", ".markdown": "markdown"}
_BY_SUFFIX |= {".html": "html", ".htm": "html"}


def _option(*flags: str, metavar: str, help: str) -> Any:
    return typer.Option(*flags, metavar=metavar, help=help)


@uses("profile", "public_url", "db", "log_level")
def incidents(
    settings: Settings,
    everything: Annotated[
        bool, typer.Option("--all", help="Also background, denials, prospects and those with no subject.")
    ] = False,
    types: Annotated[
        list[str] | None, _option("--type", metavar="NAME", help="Only this event type. Repeatable.")
    ] = None,
    since: Annotated[str | None, _option(metavar="DATE", help="On or after this day, in UTC.")] = None,
    until: Annotated[str | None, _option(metavar="DATE", help="On or before this day, in UTC.")] = None,
    by: Annotated[
        Literal["reported", "happened"],
        typer.Option(help="Whether those days are of the first report, or of when it happened."),
    ] = "reported",
    entity: Annotated[
        str | None, _option(metavar="NAME|ID", help="Only about this entity, by any of its names.")
    ] = None,
    watchlist: Annotated[str | None, _option(metavar="NAME", help="Only those that this watchlist matches.")] = None,
    named: Annotated[bool, typer.Option("--named", help="Only those that name someone or something.")] = False,
    modalities: Annotated[
        list[str] | None, _option("--modality", metavar="NAME", help="Every incident of this modality. Repeatable.")
    ] = None,
    min_confidence: Annotated[
        float, typer.Option(min=0, max=1, metavar="0..1", help="Leave out those below this.")
    ] = 0,
    search: Annotated[str, _option(metavar="WORDS", help="Only those with these words.")] = "",
    limit: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="Only the last reported. The list and the brief count stories."),
    ] = None,
    format: Annotated[
        IncidentFormat | None, typer.Option(help="Default: by the file's extension, or pretty on a terminal, or jsonl.")
    ] = None,
    output: Annotated[
        str | None, _option("--output", "-o", metavar="FILE", help="Write here. For misp, a folder becomes a feed.")
    ] = None,
) -> None:
    """Print the incidents that are news, the last reported first, or write them as a table, a brief, STIX or MISP."""
    from ..service import exports
    from ..service.filters import incident_filter
    from ..service.incidents import list_incidents

    to_terminal = output in (None, "-") and bool(sys.stdout and sys.stdout.isatty())
    chosen = format or _BY_SUFFIX.get(Path(output or "").suffix.lower()) or ("pretty" if to_terminal else "jsonl")
    if chosen == "xlsx" and to_terminal:
        raise ConfigurationError("a workbook cannot be shown on a terminal; name a file with -o incidents.xlsx")
    with store_of(settings) as store:
        wanted, warnings = incident_filter(
            store,
            types=types or (),
            since=since,
            until=until,
            by=by,
            entity=entity,
            watchlist=watchlist,
            named=named,
            modalities=modalities or (),
            min_confidence=min_confidence,
            words=search,
            profiles=settings.profile,
            all=everything,
        )
        for warning in warnings:
            say(warning)
        if chosen == "pretty" and not warnings and not list_incidents(store, wanted, 1, None)[0]:
            say("No incident matches.")
        if chosen == "misp" and output and (output.endswith(("/", "\\")) or Path(output).expanduser().is_dir()):
            found = exports.for_format(store, wanted, chosen, limit)
            exports.write_misp_feed(found, Path(output).expanduser(), settings.page_address)
        elif chosen == "pretty":
            found = exports.for_format(store, wanted, chosen, limit)
            with opened(OutputSettings(output=output)) as out:
                _print(found, out)
        else:
            write = exports.writer(store, wanted, chosen, settings.page_address, limit)
            with opened(OutputSettings(output=output), is_workbook=chosen == "xlsx") as out:
                write(out.buffer)


def _print(details: Iterable["IncidentDetail"], out: TextIO) -> None:
    from rich.padding import Padding
    from rich.text import Text

    from ..exports.wording import story_title
    from ..schemas.incident_detail import by_story
    from .drawing import console

    shown = console(out)
    for story in by_story(details):
        indent = 2 if story[1:] else 0
        if indent:
            shown.print(Text(plain(story_title(story)), "bold"))
        has_profiles = len({detail.incident.profile for detail in story}) > 1
        for detail in story:
            heading, *lines = _lines(detail, has_profiles)
            shown.print(Padding.indent(heading, indent) if indent else heading)
            for line in lines:
                shown.print(Padding.indent(line, indent + 2))
        shown.print()


def _lines(detail: "IncidentDetail", with_profile: bool) -> list["RenderableType"]:
    from rich.table import Table
    from rich.text import Text

    from ..exports.wording import evidence_of, roles_of, values_in

    incident = detail.incident
    modality = "  background" * incident.background if incident.modality == "actual" else f"  {incident.modality}"
    profile = f"  {plain(incident.profile)}" if with_profile else ""
    counts = f"{profile}  {incident.first_reported.date()}  {counted(incident.sources, 'source')}  {incident.id}"
    roles = Table.grid(padding=(0, 2))
    for role in roles_of(detail):
        if values := values_in(detail, role):
            mark = "  (sources disagree)" if role.name in incident.disputed else ""
            roles.add_row(
                Text(role.name, "dim"), Text.assemble((plain("; ".join(values[:5])), "green"), (mark, "yellow"))
            )
    return [
        Text.assemble((plain(incident.title), "bold"), (modality, "yellow"), (counts, "dim")),
        Text(plain(incident.sentence)),
        *([roles] if roles.row_count else []),
        *(Text(plain(line), "dim") for line in evidence_of(detail, [incident.sentence])),
    ]
