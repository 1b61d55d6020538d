"""Decisions: what a reviewer asks for, and its entry in the log."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from .document import storable
from .event import Modality
from .value import Value

Mark = Literal["right", "wrong"]
Kind = Literal["correct", "add", "mark", "reviewed", "dismiss", "join", "split", "alias", "undo"]

LAST_NUMBER = 2**53


def _one_line(text: str) -> str:
    if line := " ".join(storable(text).split()):
        return line
    raise ValueError("It is empty")


Line = Annotated[str, Field(max_length=300), AfterValidator(_one_line)]
Number = Annotated[int, Field(ge=0, le=LAST_NUMBER)]


class Words(Value):
    """Words of an article."""

    text: Annotated[str, Field(max_length=2000), AfterValidator(storable)] = Field(
        "", description="As the article has them. Without them, `value` is for the role's present words."
    )
    start: Number | None = Field(None, description="The place nearest to this is meant. Default: the trigger's.")
    value: bool | int | Annotated[float, Field(allow_inf_nan=False)] | Line | None = Field(
        None, description="The number, date or choice that they state. Default: read from them."
    )


Roles = Annotated[dict[Line, Annotated[list[Words], Field(max_length=50)]], Field(max_length=200)]


class Signed(Value):
    reviewer: Annotated[str, Field(max_length=80), AfterValidator(_one_line)] = Field(description="Who decides.")
    seen: Number | None = Field(
        None,
        description="The last decision's number when you looked. A later one on the same thing is a conflict. "
        "Without it, so is any other reviewer's on the same event or alias.",
    )


class OnArticle(Signed):
    document: Line = Field(description="A record's id.")
    profile: Line | None = Field(None, description="Needed if the document has several.")
    version: Line | None = Field(None, description="The article's `version` when you looked. Another is a conflict.")


class Correct(OnArticle):
    """Change an event."""

    kind: Literal["correct"] = "correct"
    event: Line
    event_type: Line | None = None
    modality: Modality | None = None
    trigger: Words | None = None
    arguments: Roles = Field({}, description="Each role named here gets these values, in place of its own.")
    add: Roles = Field({}, description="Values that a role gains.")
    remove: Roles = Field({}, description="Values that a role loses.")


class Add(OnArticle):
    """Add an event that was missed."""

    kind: Literal["add"] = "add"
    event_type: Line
    trigger: Words
    modality: Modality = "actual"
    arguments: Roles = Field({})


class Judge(OnArticle):
    """Mark an event. A wrong one leaves its record and its incident."""

    kind: Literal["mark"] = "mark"
    event: Line
    mark: Mark | None = Field(description="Null takes a mark back.")


class Complete(OnArticle):
    """Say that an article's events are all right, and that it has no others."""

    kind: Literal["reviewed"] = "reviewed"


class Dismiss(Signed):
    """Withdraw an incident, with its events."""

    kind: Literal["dismiss"] = "dismiss"
    incident: Line


class Join(Signed):
    """Make several incidents one."""

    kind: Literal["join"] = "join"
    incidents: list[Line] = Field(min_length=2, max_length=20)


class Split(Signed):
    """Move some of an incident's sources or events into an incident of their own."""

    kind: Literal["split"] = "split"
    incident: Line
    documents: list[Line] = Field([], max_length=500)
    events: list[Line] = Field([], max_length=500)


class Alias(Signed):
    """Declare that two names are one entity's, or deny it."""

    kind: Literal["alias"] = "alias"
    name: Line
    alias: Line
    same: bool = True


class Undo(Signed):
    """Take a decision back."""

    kind: Literal["undo"] = "undo"
    decision: Number | None = Field(None, description="Default: the last that stands.")


Request = Annotated[
    Correct | Add | Judge | Complete | Dismiss | Join | Split | Alias | Undo, Field(discriminator="kind")
]


class Decision(Value):
    """An entry in the log."""

    number: int
    time: datetime
    reviewer: str
    kind: Kind
    summary: str
    document_id: str | None = Field(None, description="For a decision on one article.")
    profile: str | None = None
    event_id: str | None = None
    incident_id: str | None = Field(None, description="The incident that it left behind, made or dismissed.")
    undoes: int | None = None
    undone_by: int | None = None
