"""The try box: a pasted text, under a built-in or a pasted schema."""

from datetime import UTC, date, datetime, time
from typing import Annotated

from fastapi import APIRouter, Form, HTTPException, Request, Response
from starlette.responses import RedirectResponse

from ...schemas.document import storable
from ...schemas.errors import InputError, SchemaError
from ...schemas.loading import load_schema, parse_schema
from ...schemas.source import schema_source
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
    published: date | None = None


@router.get("/try")
def try_box(request: Request) -> Response:
    return _page(request, Trial(published=datetime.now(UTC).date()))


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
        own = trial.choice == OWN
        schema = (
            parse_schema(trial.definition) if own else reception.named_schema(trial.choice or reception.schema_names[0])
        )
    except (InputError, SchemaError) as error:
        return _page(request, trial, 422, problem=storable(str(error)))
    published = datetime.combine(trial.published, time(12), UTC) if trial.published else None
    extraction_id = reception.start_trial(text, published, schema)
    return RedirectResponse(f"/try/{extraction_id}#result", 303)


@router.get("/try/{extraction_id}")
def trial_page(site: ThisSite, request: Request, extraction_id: str) -> Response:
    reception, reading = site.reception, read(site.store, extraction_id)
    schema = reception.stored_snapshot(reading.version.snapshot_id).ontology
    record = reading.record
    if record.source != SOURCE:
        raise HTTPException(404, "No trial is stored at this address.")
    named = (
        schema.name in reception.schema_names and load_schema(reception.named_schema(schema.name)).types == schema.types
    )
    trial = Trial(
        text=record.text,
        choice=schema.name if named else OWN,
        definition="" if named else schema_source(schema),
        published=record.published and record.published.date(),
    )
    return _page(request, trial, reading=reading, obstacles=[] if reading.finished else obstacles(site.store))


def _page(request: Request, trial: Trial, status: int = 200, **values: object) -> Response:
    shown = {"reading": None, "problem": None, **values}
    return render(request, "try", status, trial=trial, own=OWN, limit=MAX_CHARACTERS, **shown)
