"""A profile: a name for what the user chose. Whatever it leaves open follows the release that runs it."""

import re
from typing import Any, Self

from pydantic import Field

from ..schemas.errors import ConfigurationError
from ..schemas.loading import load_schema
from ..schemas.model import AGENTS
from ..schemas.ontology import Schema
from ..schemas.student import read_student, schema_changes
from ..schemas.value import Value

MODEL_SETTINGS = ("model", "student", *(f"{agent}_model" for agent in AGENTS))
MAX_NAME = 64


class Choices(Value):
    """Only what was given. It holds no default and no key."""

    ontology: str | Schema | None = None
    """A built-in schema's name, or the user's own schema as data, since a worker may not have its file."""
    schema_file: str | None = None
    models: dict[str, str] = Field(default_factory=dict)
    """By the name of the setting, such as `coding_model`."""
    last_models: dict[str, str] = Field(default_factory=dict)
    """For a feed without `models`: those of the `watch` that added it, for a process that names none either."""
    server: str | None = None
    method: dict[str, Any] = Field(default_factory=dict)
    prompts: dict[str, str] = Field(default_factory=dict)
    """The sources of the user's own templates, by name."""

    def event_schema(self) -> Schema:
        return load_schema(self.ontology or "news")

    def changed_by(self, newer: Self) -> Self:
        """These choices, with the newer ones in their place."""
        changes: dict[str, Any] = {"method": self.method | newer.method, "prompts": newer.prompts or self.prompts}
        changes["last_models"] = newer.last_models or self.last_models
        if newer.ontology:
            changes |= {"ontology": newer.ontology, "schema_file": newer.schema_file}
        changes |= {"models": self.models | newer.models, "server": newer.server or self.server}
        # A student and `zero_shot` exclude each other, and the newer holds.
        if newer.method.get("zero_shot"):
            changes["models"] = _without(changes["models"], "student")
        elif "student" in newer.models:
            changes["method"].pop("zero_shot", None)
        return self.model_copy(update=changes)

    def with_default_model(self, process: Self) -> Self:
        """Choices that name no model, or no server, take that of the process which runs them."""
        models = self.models or process.models or self.last_models
        filled = self.model_copy(update={"models": models, "server": self.server or process.server})
        return filled if self.models or not process.models else filled.without_unfit_student()

    def leaving_the_model_open(self) -> Self:
        """For a feed that takes the model of whichever process polls it."""
        return self.model_copy(update={"models": {}, "last_models": self.models, "server": None})

    def without_unfit_student(self) -> Self:
        """A process's student serves the schema that it was trained for, and leaves the others as they would be."""
        source = self.models.get("student")
        if source is None or not schema_changes(read_student(source).card.ontology, self.event_schema()):
            return self
        return self.model_copy(update={"models": _without(self.models, "student")})


class Profile(Value):
    name: str
    choices: Choices
    implicit: bool = False
    """Made for a command that named no profile. Its choices are those of the last such command."""


def check_name(name: str) -> str:
    if not re.fullmatch(rf"\w[\w.-]{{0,{MAX_NAME - 1}}}", name):
        rule = f"up to {MAX_NAME} letters, digits, dots, dashes and underscores, starting with a letter or a digit"
        raise ConfigurationError(f"{name[:100]!r} cannot name a profile; use {rule}")
    return name


def is_version_of(new: Choices, stored: Choices) -> bool:
    """Whether a schema is a stored one, perhaps edited, rather than another that happens to have its name."""
    if isinstance(new.ontology, str) and isinstance(stored.ontology, str):
        return new.ontology == stored.ontology
    ours, theirs = new.event_schema(), stored.event_schema()
    if ours.name != theirs.name:
        return False
    if ours == theirs:
        return True
    if isinstance(new.ontology, str) or isinstance(stored.ontology, str):
        return False
    our_types = {event_type.name for event_type in ours.types}
    their_types = {event_type.name for event_type in theirs.types}
    if new.schema_file:
        # The first store format did not record files.
        return stored.schema_file in (new.schema_file, None) and bool(our_types & their_types)
    was_named = ours.name not in ("custom", "schema")  # what classes and data are called by default
    return stored.schema_file is None and (was_named or our_types == their_types)


def _without(models: dict[str, str], setting: str) -> dict[str, str]:
    return {name: model for name, model in models.items() if name != setting}
