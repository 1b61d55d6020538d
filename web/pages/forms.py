"""What forms send."""

import re
from collections.abc import Iterable
from typing import Annotated, TypeVar, get_origin

from fastapi import UploadFile
from pydantic import BaseModel, Field, ValidationError
from starlette.requests import Request

from ...exports.wording import one_line

Filters = TypeVar("Filters", bound=BaseModel)

Id = Annotated[str, Field(pattern="^[0-9a-f]{24}$")]
Name = Annotated[str, Field(max_length=500, pattern=r"^[^\x00]*$")]
File = UploadFile | str | None
"""A browser sends an empty text, or a nameless file, where none was chosen."""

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
        cause = fault["msg"].removeprefix("Value error, ")
        problems.append(f"{_LABELS.get(name, name.capitalize())} was left out. {cause}.")
    return form.model_validate({name: value for name, value in values.items() if name not in faults}), problems


def chosen_files(sent: Iterable[File]) -> list[tuple[str, bytes]]:
    """Each one's name, without any folder, and its content."""
    return [
        (one_line(re.split(r"[/\\]", file.filename)[-1][-200:]), file.file.read())
        for file in sent
        if file and not isinstance(file, str) and file.filename
    ]


def own_page(address: str) -> str:
    """Where a form may send its visitor next: a path on this site, and never another site."""
    local = address.startswith("/") and address[1:2] not in ("/", "\\") and address.isprintable()
    return address if local else "/"
