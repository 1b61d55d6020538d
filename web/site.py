"""What every route needs of the process that serves it."""

import threading
from dataclasses import dataclass, field
from typing import Annotated

from fastapi import Depends, Request

from ..service.database import Store
from ..service.visitors import Reception
from ..settings.all import Settings
from ..workers.metrics import Metrics


@dataclass(frozen=True)
class Site:
    settings: Settings
    store: Store
    reception: Reception
    metrics: Metrics
    flower_url: str | None
    stopping: threading.Event = field(default_factory=threading.Event)


async def _site(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


ThisSite = Annotated[Site, Depends(_site)]
