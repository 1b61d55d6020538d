"""What every route needs of the process that serves it."""

import threading
from dataclasses import dataclass, field
from typing import Annotated

from fastapi import Depends, Request

from ..schemas.errors import SchemaError
from ..schemas.loading import builtin_names, load_schema
from ..schemas.ontology import Schema
from ..settings.all import Settings
from ..settings.snapshot import Snapshot
from ..store.database import Store
from ..workers.metrics import Metrics


@dataclass(frozen=True)
class Site:
    settings: Settings
    store: Store
    snapshot: Snapshot
    metrics: Metrics
    flower_url: str | None
    stopping: threading.Event = field(default_factory=threading.Event)

    @property
    def schema_names(self) -> list[str]:
        """The server's own first."""
        return list(dict.fromkeys([self.snapshot.ontology.name, *builtin_names()]))

    def named_schema(self, name: str) -> Schema:
        """A name from a request never reaches the file system."""
        if name == self.snapshot.ontology.name:
            return self.snapshot.ontology
        if name.lower() in builtin_names():
            return load_schema(name)
        raise SchemaError(f"there is no schema named {name[:80]!r}; name one of {', '.join(self.schema_names)}")

    def snapshot_for(self, schema: Schema) -> Snapshot:
        """A visitor chooses the schema, and never the model, the prompts or the method."""
        return Snapshot(**{name: getattr(self.snapshot, name) for name in Snapshot.model_fields} | {"ontology": schema})


async def _site(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


ThisSite = Annotated[Site, Depends(_site)]
