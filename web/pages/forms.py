"""What forms send."""

from typing import Annotated, TypeVar, get_origin

from pydantic import BaseModel, Field, ValidationError
from starlette.requests import Request

Filters = TypeVar("Filters", bound=BaseModel)

Id = Annotated[str, Field(pattern="^[0-9a-f]{24}$")]

_LABELS = {"q": "Search", "since": "From", "until": "To", "min_confidence": "Confidence"}


def read_filters(request: Request, form: type[Filters]) -> tuple[Filters, list[str]]:
    """The filters of the address that can be read, and what is wrong with each of the others."""
    sent = request.query_params
    values = {
        name: sent.getlist(name) if get_origin(field.annotation) is list else sent[name]
        for name, field in form.model_fields.items()
        if name in sent
    }
    try:
        return form.model_validate(values), []
    except ValidationError as error:
        faults = {str(fault["loc"][0]): fault for fault in error.errors()}
    problems = []
    for name, fault in faults.items():
        is_day = fault["type"].startswith("date")
        cause = "Give a day such as 2026-03-16, with a year of four digits" if is_day else fault["msg"]
        problems.append(f"{_LABELS.get(name, name.capitalize())} was left out. {cause.removeprefix('Value error, ')}.")
    return form.model_validate({name: value for name, value in values.items() if name not in faults}), problems


def own_page(address: str) -> str:
    """Where a form may send its visitor next: a path on this site, and never another site."""
    local = address.startswith("/") and address[1:2] not in ("/", "\\") and address.isprintable()
    return address if local else "/"
