"""The addresses under which a filtered list is downloaded or followed."""

from urllib.parse import urlencode

from starlette.requests import Request

from ..schemas.queries import IncidentFilter
from .access import FEED, feed_key

MAX_DOWNLOAD = 20_000
"""Incidents in one download, which holds a thread of the server until it is written."""


def page_address(request: Request) -> str:
    public_url: str | None = request.app.state.site.settings.public_url
    return (public_url or str(request.base_url)).rstrip("/")


def query_of(wanted: IncidentFilter) -> str:
    return urlencode(_parameters(wanted))


def feed_address(request: Request, wanted: IncidentFilter) -> str:
    parameters, token = _parameters(wanted), request.app.state.site.settings.token
    key = [("key", feed_key(token, parameters))] if token else []
    return f"{page_address(request)}{FEED}?{urlencode(parameters + key)}".removesuffix("?")


def _parameters(wanted: IncidentFilter) -> list[tuple[str, str]]:
    single = {
        "q": wanted.words,
        "watchlist": wanted.watchlist,
        "entity": wanted.entity,
        "named": wanted.named and "true",
        "all": wanted.all and "true",
        "min_confidence": wanted.min_confidence,
        "since": wanted.since,
        "until": wanted.until,
        "by": wanted.by == "happened" and wanted.by,
        "source": wanted.source,
    }
    repeated = {"type": wanted.types, "modality": wanted.modalities, "profile": wanted.profiles}
    given = [(name, str(value)) for name, value in single.items() if value]
    return given + [(name, value) for name, values in repeated.items() for value in values]
