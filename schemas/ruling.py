"""Rulings: what a decision says about one event of one article. They are stored, so no field can be renamed."""

from typing import Literal

from pydantic import Field

from .decision import Mark
from .event import Argument, Event, Happening, Modality, Span
from .value import Value

Action = Literal["add", "change", "mark", "dismiss", "pin", "moved", "complete"]
"""A `pin` holds an event in an incident. `moved` only remembers where an undo puts the event back."""


class Change(Value):
    """The parts of an event that a reviewer has settled."""

    event_type: str | None = None
    modality: Modality | None = None
    trigger: Span | None = None
    arguments: dict[str, list[Argument]] = Field(default_factory=dict)
    report: Happening | None = Field(default=None, exclude_if=lambda value: value is None)
    """Settling this vouches for no other part of the event."""

    @property
    def parts(self) -> set[str]:
        own = {name for name in ("event_type", "modality", "trigger", "report") if getattr(self, name)}
        return own | {f"role {role}" for role in self.arguments}


class Ruling(Value):
    action: Action
    revision: int
    """Of the text that its spans lie in."""
    event: Event | None = None
    """Its anchor: the event as it was extracted or added. All rulings on one event give it the same id."""
    change: Change | None = None
    """For `right` marks too, which settle the whole event."""
    mark: Mark | None = None
    kind: tuple[str, Modality] | None = None
    """A pin holds while its event has this type and modality."""
    incident: str | None = None
    """Where a pin holds its event, or where the event was before it moved."""
    alongside: bool = False
    """An added event shares its trigger with another of its type, and so does not stand in for that one."""

    @property
    def event_id(self) -> str:
        return self.event.id if self.event else ""


class Effects(Value):
    """What an undo needs to know besides rulings."""

    names: tuple[str, str] | None = None
    same: bool = True
    retired: dict[str, list[str]] = Field(default_factory=dict)
    """Incidents that became part of another, each with the ids that led to it."""
    moved_to: list[str] = Field(default_factory=list)
    """Incidents that took events from another."""
