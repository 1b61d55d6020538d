"""Everything that decides a document's events, as data that is stored with the work."""

from functools import cached_property

from ..schemas.model import Agent
from ..schemas.ontology import Schema
from ..schemas.value import Value, digest
from .method import MethodSettings


class Snapshot(Value):
    """Schema, prompts, model names and method settings. Never an endpoint or a key."""

    ontology: Schema
    method: MethodSettings = MethodSettings()
    models: dict[Agent, str]
    local: bool = False
    """Whether `models` name a model that runs inside the worker."""
    prompts: dict[str, str]
    """Template sources by name."""
    revision: int = 0
    """Of the local model's method, which lives in code as well as in prompts."""

    @cached_property
    def id(self) -> str:
        # Defaults are left out so that a setting added later does not turn finished work into new work.
        return digest(self.model_dump(mode="json", exclude_defaults=True))
