"""Events, and the spans that tie each of their values to the text."""

from typing import Literal

from pydantic import Field

from .entity import EntityLink, Evidence
from .value import Value

Modality = Literal["actual", "negated", "hypothetical", "generic"]


class Span(Value):
    """A piece of a document: `document.text[start:end] == text`, counted in code points."""

    text: str
    """The document's own characters."""
    start: int
    """Where it starts, from 0."""
    end: int
    """Just past its last character."""


class Argument(Span):
    """The span that fills a role, with its typed or resolved value where it has one."""

    value: bool | int | float | str | None = Field(default=None, exclude_if=lambda value: value is None)
    """A number, date, choice or flag. Absent unless the whole span is understood."""
    currency: str | None = Field(default=None, exclude_if=lambda value: value is None)
    """An amount's ISO 4217 code."""
    refers_to: Span | None = Field(default=None, exclude_if=lambda value: value is None)
    """The name that a description such as "the company" means, where the model said so."""
    entity: EntityLink | None = Field(default=None, exclude_if=lambda value: value is None)
    """Who or what it names or describes."""
    confidence: float | None = Field(default=None, exclude_if=lambda value: value is None)
    """The chance that it is a fact of its happening, where a student has judged that."""


class Happening(Value):
    """What the reader of an article says of one happening."""

    subject: Evidence | None = Field(default=None, exclude_if=lambda value: value is None)
    """The name of whom or what it happened to."""
    main: bool = True
    """Whether it is the article's news, as against background."""
    occurred: Argument | None = Field(default=None, exclude_if=lambda value: value is None)
    """The words that date it."""
    confidence: float | None = Field(default=None, exclude_if=lambda value: value is None)
    """The chance that the subject is right, where the reader has judged that."""
    leads: bool = Field(default=True, exclude_if=lambda value: value)
    """Whether the subject is the party that it happened to, and not, say, a campaign or the brand that it imitates."""
    reviewed: bool = Field(default=False, exclude_if=lambda value: not value)
    """Whether a reviewer has settled the subject."""
    main_reviewed: bool = Field(default=False, exclude_if=lambda value: not value)
    """Whether a reviewer has settled `main`."""


class Event(Value):
    """One verified mention of a happening."""

    id: str = ""
    """The same whenever this document gives this trigger, type and arguments."""
    event_type: str
    """A type of the schema."""
    trigger: Span
    """The words that state it."""
    arguments: dict[str, list[Argument]] = Field(default_factory=dict)
    """By role. An unfilled role is absent."""
    confidence: float
    """From 0 to 1."""
    rationale: str = ""
    """The model's reason."""
    modality: Modality = "actual"
    """Whether it happened, is denied, may happen, or is said in general."""
    happening: str | None = Field(default=None, exclude_if=lambda value: value is None)
    """`WINDOW:LABEL`, where the model said which mentions in a window are one happening."""
    report: Happening | None = Field(default=None, exclude_if=lambda value: value is None)
    """What the model, or a reviewer, says of the happening that it mentions."""
    incident_id: str | None = None
    """The incident that it is a mention of. A general remark has none."""
    dropped: list[str] = Field(default_factory=list, exclude_if=lambda value: not value)
    """Why arguments were left out, when no attempt got them right."""
    review: Literal["confirmed", "corrected", "added"] | None = Field(
        default=None, exclude_if=lambda value: value is None
    )
    """What a reviewer did with it. Its confidence is then 1."""


def unresolved(event: Event) -> Event:
    """Without what resolving adds, which it works out again."""
    arguments = {
        role: [argument.model_copy(update={"entity": None}) for argument in values]
        for role, values in event.arguments.items()
    }
    return event.model_copy(update={"arguments": arguments, "incident_id": None})
