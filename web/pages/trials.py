"""The try box: a pasted text, under a built-in or a pasted schema."""

from datetime import UTC, date, datetime, time
from typing import Annotated

from fastapi import APIRouter, Form, HTTPException, Request, Response
from starlette.responses import RedirectResponse

from ...engine.upkeep import current_obstacles
from ...schemas.document import storable
from ...schemas.errors import InputError, SchemaError
from ...schemas.loading import parse_schema
from ...schemas.reading.limits import MAX_BYTES
from ...schemas.record import Record
from ...schemas.source import schema_source
from ...service.visitors import SOURCE, SchemaChoice
from ...text.decoding import decode
from ..queries import Parameters
from ..rendering import render
from ..site import Site, ThisSite
from . import notices
from .forms import File, Name, chosen_files
from .reading import read

router = APIRouter()

MAX_CHARACTERS = 20_000
OWN = "(own)"
"""The choice of a pasted schema. No schema can have this name."""


class Trial(Parameters):
    text: str = ""
    choice: str = ""
    definition: str = ""
    published: str = ""
    file: File = None


@router.get("/try")
def try_box(site: ThisSite, request: Request, profile: Name = "") -> Response:
    """With `profile`, it starts from that profile's schema."""
    trial = Trial(published=datetime.now(UTC).date().isoformat())
    if stored := site.reception.stored_profiles().get(profile):
        trial.choice, trial.definition = OWN, schema_source(stored.choices.event_schema())
    return _page(request, trial)


@router.post("/try")
def start_trial(site: ThisSite, request: Request, trial: Annotated[Trial, Form()]) -> Response:
    for _, data in chosen_files([trial.file]):
        trial.choice, trial.definition = OWN, storable(decode(data))
    text = storable(trial.text.replace("\r\n", "\n"))
    try:
        if not text.strip():
            raise InputError("The text is empty", "paste an article or a few sentences")
        if len(text) > MAX_CHARACTERS:
            advice = f"the limit here is {MAX_CHARACTERS:,}; use `eventwire extract` for longer ones"
            raise InputError(f"The text has {len(text):,} characters", advice)
        published = _noon_of(trial.published)
        schema = schema_of(site, trial)
    except (InputError, SchemaError) as error:
        return _page(request, trial, 422, problem=storable(str(error)))
    typed = {"choice": trial.choice, "definition": trial.definition[:MAX_BYTES]}
    extraction_id = site.reception.start_trial(text, published, schema, typed)
    return RedirectResponse(f"/try/{extraction_id}#result", 303)


@router.get("/try/{extraction_id}")
def trial_page(site: ThisSite, request: Request, extraction_id: str) -> Response:
    reading = read(site.store, extraction_id)
    waiting = [] if reading.finished else current_obstacles(site.store)
    said = notices.received(request)
    return notices.forget(
        _page(request, stored_trial(reading.record), reading=reading, obstacles=waiting, notices=said)
    )


def stored_trial(record: Record | None) -> Trial:
    if record is None or record.source != SOURCE:
        raise HTTPException(404, "No trial is stored at this address.")
    published = record.published.date().isoformat() if record.published else ""
    return Trial(text=record.text, published=published, **record.metadata)


def schema_of(site: Site, trial: Trial, file_name: str = "schema") -> SchemaChoice:
    """A pasted schema with no name of its own is called after `file_name`."""
    if trial.choice == OWN:
        return parse_schema(trial.definition, name=file_name)
    return site.reception.named_schema(trial.choice or site.reception.schema_names[0])


def refusal_page(request: Request, status: int, problem: str) -> Response:
    """For a form that was refused before it was read."""
    return _page(request, Trial(), status, problem=problem)


def _noon_of(day: str) -> datetime | None:
    try:
        return datetime.combine(date.fromisoformat(day), time(12), UTC) if day else None
    except ValueError:
        raise InputError("Published", "give a day such as 2026-03-16, with a year of four digits") from None


def _page(request: Request, trial: Trial, status: int = 200, **values: object) -> Response:
    shown = {"reading": None, "problem": None, "notices": [], **values}
    shown["profiles"] = list(request.app.state.site.reception.stored_profiles())
    return render(request, "try", status, trial=trial, own=OWN, limit=MAX_CHARACTERS, **shown)
