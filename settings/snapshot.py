"""A snapshot: a profile as one release resolved it. It decides a document's events, and is stored with the work."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from pydantic import Field

from ..schemas.model import Agent
from ..schemas.ontology import Schema
from ..schemas.student import StudentRef
from ..schemas.value import Value, digest
from .method import MethodSettings


class Chosen(Value):
    """Which of a snapshot's values came from the user. The rest came from the release."""

    own_schema: bool = True
    own_model: bool = True
    own_student: bool = False
    method: tuple[str, ...] = ()
    prompts: tuple[str, ...] = ()


class Snapshot(Value):
    """Schema, prompts, model names and method settings, with every value written out. Never an address or a key."""

    ontology: Schema
    method: MethodSettings = MethodSettings()
    models: dict[Agent, str]
    local: bool = False
    """Whether `models` name a model that runs inside the worker."""
    prompts: dict[str, str]
    """Template sources by name."""
    revision: int = 0
    """Of the local model's method, which lives in code as well as in prompts."""
    drafts: bool = False
    """Whether the planner writes each mention's arguments too."""
    code_form: bool = False
    """Whether it is asked for them as code, with their happenings, before it is asked for JSON."""
    student: StudentRef | None = None
    downloads: dict[str, str] = Field(default_factory=dict)
    """The revision of each model that comes from a hub, by name."""
    version: str = ""
    """Eventwire's."""
    chosen: Chosen = Chosen()
    stored_id: str | None = Field(default=None, exclude=True)
    """A stored snapshot keeps its id when a later release adds a value."""

    @cached_property
    def id(self) -> str:
        return self.stored_id or digest(self.model_dump(mode="json"))

    def has_values_of(self, other: Self) -> bool:
        return self.model_dump(exclude={"chosen"}) == other.model_dump(exclude={"chosen"})

    def honours_choices_of(self, other: Self) -> bool:
        """Whether the two differ only in what neither user chose, so that a result of one will do for the other."""
        either = Chosen(
            own_schema=self.chosen.own_schema or other.chosen.own_schema,
            own_model=self.chosen.own_model or other.chosen.own_model,
            own_student=self.chosen.own_student or other.chosen.own_student,
            method=(*self.chosen.method, *other.chosen.method),
            prompts=(*self.chosen.prompts, *other.chosen.prompts),
        )
        return self._values(either) == other._values(either)

    def _values(self, chosen: Chosen) -> list[Any]:
        in_effect = {"separate_calls": self.drafts, "zero_shot": self.student is None}
        return [
            self.ontology.model_dump() if chosen.own_schema else self.ontology.name,
            self.models if chosen.own_model else None,
            self.student.id if chosen.own_student and self.student else None,
            [in_effect.get(name, getattr(self.method, name)) for name in chosen.method],
            [self.prompts.get(name) for name in chosen.prompts],
        ]


@dataclass(frozen=True, slots=True)
class Target:
    """What documents are submitted for."""

    profile: str
    snapshot: Snapshot
    server: str = ""
    """The model server that the user named. Empty leaves it to the worker."""
    exact: bool = False
    """Whether a result of an earlier release will not do."""
