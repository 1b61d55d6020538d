"""What every route needs of the process that serves it."""

import threading
from dataclasses import dataclass, field
from typing import Annotated

from fastapi import Depends, Request

from ..schemas.errors import SchemaError
from ..schemas.loading import builtin_names, load_schema
from ..schemas.ontology import Schema
from ..settings.all import Settings
from ..settings.snapshot import Recipe
from ..store.database import Store
from ..workers.metrics import Metrics


@dataclass(frozen=True)
class Site:
    settings: Settings
    store: Store
    recipe: Recipe
    metrics: Metrics
    flower_url: str | None
    stopping: threading.Event = field(default_factory=threading.Event)

    @property
    def schema_names(self) -> list[str]:
        """The server's own first."""
        return list(dict.fromkeys([self.recipe.ontology.name, *builtin_names()]))

    def named_schema(self, name: str) -> Schema:
        """A name from a request never reaches the file system."""
        if name == self.recipe.ontology.name:
            return self.recipe.ontology
        if name.lower() in builtin_names():
            return load_schema(name)
        raise SchemaError(f"there is no schema named {name[:80]!r}; name one of {', '.join(self.schema_names)}")

    def recipe_for(self, schema: Schema) -> Recipe:
        """A visitor chooses the schema, and never the model, the prompts or the method."""
        return Recipe(**{name: getattr(self.recipe, name) for name in Recipe.model_fields} | {"ontology": schema})


async def _site(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


ThisSite = Annotated[Site, Depends(_site)]
