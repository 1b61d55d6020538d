"""The try box: a pasted text, under a built-in or a pasted schema."""

from datetime import UTC, date, datetime, time
from typing import Annotated

from fastapi import APIRouter, Form, HTTPException, Request, Response
from starlette.responses import RedirectResponse

from ...schemas.document import storable
from ...schemas.errors import InputError, SchemaError
from ...schemas.loading import parse_schema
from ...schemas.reading.limits import MAX_BYTES
from ...service.status import obstacles
from ...service.visitors import SOURCE
from ..queries import Parameters
from ..rendering import render
from ..site import ThisSite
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


@router.get("/try")
def try_box(request: Request) -> Response:
    return _page(request, Trial(published=datetime.now(UTC).date().isoformat()))


@router.post("/try")
def start_trial(site: ThisSite, request: Request, trial: Annotated[Trial, Form()]) -> Response:
    reception = site.reception
    text = storable(trial.text.replace("\r\n", "\n"))
    try:
        if not text.strip():
            raise InputError("The text is empty", "paste an article or a few sentences")
        if len(text) > MAX_CHARACTERS:
            advice = f"the limit here is {MAX_CHARACTERS:,}; use `eventwire extract` for longer ones"
            raise InputError(f"The text has {len(text):,} characters", advice)
        published = _noon_of(trial.published)
        own = trial.choice == OWN
        schema = (
            parse_schema(trial.definition) if own else reception.named_schema(trial.choice or reception.schema_names[0])
        )
    except (InputError, SchemaError) as error:
        return _page(request, trial, 422, problem=storable(str(error)))
    typed = {"choice": trial.choice, "definition": trial.definition[:MAX_BYTES]}
    extraction_id = reception.start_trial(text, published, schema, typed)
    return RedirectResponse(f"/try/{extraction_id}#result", 303)


@router.get("/try/{extraction_id}")
def trial_page(site: ThisSite, request: Request, extraction_id: str) -> Response:
    reading = read(site.store, extraction_id)
    record = reading.record
    if record.source != SOURCE:
        raise HTTPException(404, "No trial is stored at this address.")
    published = record.published.date().isoformat() if record.published else ""
    trial = Trial(text=record.text, published=published, **record.metadata)
    return _page(request, trial, reading=reading, obstacles=[] if reading.finished else obstacles(site.store))


def refusal_page(request: Request, status: int, problem: str) -> Response:
    """For a form that was refused before it was read."""
    return _page(request, Trial(), status, problem=problem)


def _noon_of(day: str) -> datetime | None:
    try:
        return datetime.combine(date.fromisoformat(day), time(12), UTC) if day else None
    except ValueError:
        raise InputError("Published", "give a day such as 2026-03-16, with a year of four digits") from None


def _page(request: Request, trial: Trial, status: int = 200, **values: object) -> Response:
    shown = {"reading": None, "problem": None, **values}
    return render(request, "try", status, trial=trial, own=OWN, limit=MAX_CHARACTERS, **shown)
