"""Events, and the spans that tie each of their values to the text."""

from typing import Literal

from pydantic import Field

from .entity import EntityLink
from .value import Value

Modality = Literal["actual", "negated", "hypothetical", "generic"]


class Span(Value):
    """A piece of a document: `document.text[start:end] == text`, counted in code points."""

    text: str
    start: int
    end: int


class Argument(Span):
    """The span that fills a role, with its typed or resolved value where it has one."""

    value: bool | int | float | str | None = Field(default=None, exclude_if=lambda value: value is None)
    currency: str | None = Field(default=None, exclude_if=lambda value: value is None)
    refers_to: Span | None = Field(default=None, exclude_if=lambda value: value is None)
    """The name that a description such as "the company" means, where the model said so."""
    entity: EntityLink | None = Field(default=None, exclude_if=lambda value: value is None)


class Event(Value):
    """One verified mention of a happening."""

    id: str = ""
    event_type: str
    trigger: Span
    arguments: dict[str, list[Argument]] = Field(default_factory=dict)
    confidence: float
    rationale: str = ""
    modality: Modality = "actual"
    happening: str | None = Field(default=None, exclude_if=lambda value: value is None)
    """`WINDOW:LABEL`, where the model said which mentions in a window are one happening."""
    incident_id: str | None = None
    dropped: list[str] = Field(default_factory=list, exclude_if=lambda value: not value)
    """Why arguments were left out, when no attempt got them right."""
    review: Literal["confirmed", "corrected", "added"] | None = Field(
        default=None, exclude_if=lambda value: value is None
    )
    """What a reviewer did with it. Its confidence is then 1."""
