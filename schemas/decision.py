"""Decisions: what a reviewer asks for, and its entry in the log."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from .document import storable
from .event import Modality
from .value import Value

Mark = Literal["right", "wrong"]
Kind = Literal["correct", "add", "mark", "reviewed", "dismiss", "join", "split", "subject", "news", "alias", "undo"]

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
        "Without it, so is another reviewer's, if it is the last on that event.",
    )


class OnArticle(Signed):
    document: Line = Field(description="A record's id.")
    profile: Line | None = Field(None, description="Needed if the document has several.")
    version: Line | None = Field(None, description="The article's `version` when you looked. Another is a conflict.")


class Correct(OnArticle):
    """Change an event."""

    kind: Literal["correct"] = Field("correct", description="Which decision this is.")
    event: Line = Field(description="The event's id.")
    event_type: Line | None = Field(None, description="Roles that the new type lacks are dropped.")
    modality: Modality | None = Field(None, description="Whether it happened.")
    trigger: Words | None = Field(None, description="Other words for the trigger.")
    arguments: Roles = Field({}, description="Each role named here gets these values, in place of its own.")
    add: Roles = Field({}, description="Values that a role gains.")
    remove: Roles = Field({}, description="Values that a role loses.")


class Add(OnArticle):
    """Add an event that was missed."""

    kind: Literal["add"] = Field("add", description="Which decision this is.")
    event_type: Line = Field(description="A type of the article's schema.")
    trigger: Words = Field(description="It needs a `start` if its words recur.")
    modality: Modality = Field("actual", description="Whether it happened.")
    arguments: Roles = Field({}, description="By role.")


class Judge(OnArticle):
    """Mark an event. A wrong one leaves its record and its incident."""

    kind: Literal["mark"] = Field("mark", description="Which decision this is.")
    event: Line = Field(description="The event's id.")
    mark: Mark | None = Field(description="Null takes a mark back.")


class Complete(OnArticle):
    """Say that an article's events are all right, and that it has no others."""

    kind: Literal["reviewed"] = Field("reviewed", description="Which decision this is.")


class Dismiss(Signed):
    """Withdraw an incident, with its events."""

    kind: Literal["dismiss"] = Field("dismiss", description="Which decision this is.")
    incident: Line = Field(description="Its id.")


class Join(Signed):
    """Make several incidents one."""

    kind: Literal["join"] = Field("join", description="Which decision this is.")
    incidents: list[Line] = Field(min_length=2, max_length=20, description="Ids, of one profile, type and modality.")


class Split(Signed):
    """Move some of an incident's sources or events into an incident of their own."""

    kind: Literal["split"] = Field("split", description="Which decision this is.")
    incident: Line = Field(description="Its id.")
    documents: list[Line] = Field([], max_length=500, description="Ids of some of its sources.")
    events: list[Line] = Field([], max_length=500, description="Ids of some of its events.")


class SetSubject(Signed):
    """Say whom or what an incident happened to."""

    kind: Literal["subject"] = Field("subject", description="Which decision this is.")
    incident: Line = Field(description="Its id.")
    subject: Line = Field(description="Words of one of its articles or headlines.")
    leads: bool = Field(True, description="False for a subject that is not the victim, such as a campaign.")


class SetNews(Signed):
    """Mark an incident as news or as background, whatever its sources say."""

    kind: Literal["news"] = Field("news", description="Which decision this is.")
    incident: Line = Field(description="Its id.")
    news: bool = Field(True, description="False for background.")


class Alias(Signed):
    """Declare that two names are one entity's, or deny it."""

    kind: Literal["alias"] = Field("alias", description="Which decision this is.")
    name: Line = Field(description="The name that the entity goes by.")
    alias: Line = Field(description="The other name.")
    same: bool = Field(True, description="False denies it, whatever an article says.")


class Undo(Signed):
    """Take a decision back."""

    kind: Literal["undo"] = Field("undo", description="Which decision this is.")
    decision: Number | None = Field(None, description="Default: the last that stands.")


Request = Annotated[
    Correct | Add | Judge | Complete | Dismiss | Join | Split | SetSubject | SetNews | Alias | Undo,
    Field(discriminator="kind"),
]


class Decision(Value):
    """An entry in the log."""

    number: int = Field(description="Decisions are numbered in the order that they were made.")
    time: datetime = Field(description="When it was made.")
    reviewer: str = Field(description="Who made it.")
    kind: Kind = Field(description="As in its request.")
    summary: str = Field(description="What it did, for people.")
    document_id: str | None = Field(None, description="For a decision on one article.")
    profile: str | None = Field(None, description="That article's.")
    event_id: str | None = Field(None, description="For a decision on one event.")
    incident_id: str | None = Field(None, description="The incident that it left behind, made or dismissed.")
    moved_to: list[str] = Field([], description="The incidents to which it moved events from another.")
    undoes: int | None = Field(None, description="For an undo, the decision that it took back.")
    undone_by: int | None = Field(None, description="The undo, or the contrary alias, that took this one back.")
