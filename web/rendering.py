"""Templates, and the filters that word their values. Everything is escaped: no template uses `safe`."""

import json
import re
import zlib
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any, get_args
from urllib.parse import urlencode, urlsplit

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from starlette.requests import Request
from starlette.responses import HTMLResponse

from ..exports.wording import Cell, cells_in, counted, day, duration, roles_of, spaced, story_count, undated_note
from ..net.urls import web_link
from ..schemas.event import Argument, Modality
from ..schemas.incident_detail import IncidentDetail, by_story
from ..schemas.ontology import Schema
from ..schemas.record import Status
from ..schemas.watchlist import Weekday
from ..text.direction import direction, without_overrides
from .sharing import MAX_DOWNLOAD, feed_address, query_of

STATIC = Path(__file__).parent / "static"
HUES = 12


def render(request: Request, template: str, status: int = 200, /, **values: Any) -> HTMLResponse:
    def here(**changes: object) -> str:
        """This page with some parameters changed, or removed by None."""
        kept = [(name, value) for name, value in request.query_params.multi_items() if name not in changes]
        return "?" + urlencode([*kept, *((name, value) for name, value in changes.items() if value is not None)])

    shared = {"site": request.app.state.site, "path": request.scope["path"], "here": here}
    shared["feed_address"] = partial(feed_address, request)
    return HTMLResponse(_TEMPLATES.get_template(f"{template}.html").render(shared | values), status)


def compile_templates() -> None:
    """At the start, so that no first visit waits for it and an upgrade on disk does not reach a running server."""
    for name in _TEMPLATES.list_templates():
        _TEMPLATES.get_template(name)


def cells(detail: IncidentDetail) -> dict[str, list[Cell]]:
    """By role, for those that have any."""
    return {role.name: found for role in roles_of(detail) if (found := cells_in(detail, role))}


def clock(value: datetime) -> str:
    """Empty at midnight, which stands for an article that gave only its day."""
    return f"{value:%H:%M}" if value.hour or value.minute else ""


def moment(value: datetime | float) -> str:
    when = value if isinstance(value, datetime) else datetime.fromtimestamp(value, UTC)
    return f"{day(when)}, {clock(when)} UTC" if clock(when) else day(when)


def source_name(source: str) -> str:
    """A feed's host, or a file's name."""
    link = web_link(source)
    return without_overrides((urlsplit(link).hostname if link else re.split(r"[/\\]", source)[-1]) or source)


def resolved(argument: Argument) -> str:
    """An argument's typed value, if it says more than its text."""
    value = argument.value
    if isinstance(value, bool):
        return "yes" if value else "no"
    number = int(value) if isinstance(value, float) and value.is_integer() and abs(value) < 1e18 else value
    shown = f"{number:,}" if isinstance(number, int | float) else number or ""
    shown = f"{shown} {argument.currency or ''}".strip()
    return "" if argument.text in (shown, str(number)) else shown


def hue(event_type: str, schema: Schema) -> str:
    """A class for its colour. The server's own types go round the wheel in long steps, so that they differ most."""
    names = [kind.name for kind in schema.types]
    place = names.index(event_type) if event_type in names else zlib.crc32(event_type.encode())
    return f"hue-{5 * place % HUES}"


def clipped(text: str, length: int = 200) -> str:
    """For a label inside a line."""
    return without_overrides(text if len(text) <= length else text[: length - 1] + "…")


_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=True,
    auto_reload=False,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.globals["max_download"] = MAX_DOWNLOAD
_TEMPLATES.globals |= {"modalities": get_args(Modality), "statuses": get_args(Status), "weekdays": get_args(Weekday)}
_TEMPLATES.filters |= {
    shown.__name__: shown for shown in (counted, duration, day, clock, moment, source_name, resolved, clipped, hue)
}
_TEMPLATES.filters |= {
    "direction": direction,
    "json": json.dumps,
    "query_of": query_of,
    "web_link": lambda url: web_link(url or ""),
    "number": lambda value: f"{value:,}",
    "money": lambda value: f"{value:,.2f}" if value >= 1 or not value else f"{value:.4f}",
    "spaced": spaced,
    "cells": cells,
    "by_story": by_story,
    "story_count": story_count,
    "undated_note": undated_note,
}
