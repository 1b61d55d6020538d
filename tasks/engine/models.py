"""The models of this process, opened when a snapshot first needs them."""

import threading
from collections.abc import Callable, Mapping
from functools import partial

from ...agents.strategies.choice import strategy_for
from ...agents.values import Examples, Window
from ...llm.endpoint import Endpoint
from ...llm.remote import Habits, RemoteModel
from ...schemas.local import Embedder, LocalModel
from ...schemas.model import Limiter
from ...settings.snapshot import Snapshot


class Models:
    """Those on one server, and the local ones."""

    def __init__(
        self, base_url: str | None, timeout: float, connections: int, limiter: Limiter, with_key: bool
    ) -> None:
        self._connect = partial(Endpoint, base_url, timeout, connections, with_key)
        self._limiter = limiter
        self._lock = threading.Lock()
        self._endpoint: Endpoint | None = None
        self._habits: dict[str, Habits] = {}

    def remote(self, snapshot: Snapshot) -> RemoteModel:
        with self._lock:
            if self._endpoint is None:
                self._endpoint = self._connect()
        return RemoteModel(self._endpoint, snapshot.models, self._limiter, self._habits)

    def local(self, snapshot: Snapshot) -> LocalModel:
        from ...llm.local.model import open_local_model

        return open_local_model(snapshot.models["planning"])

    def embedder(self) -> Embedder:
        from ...llm.local.embedder import open_embedder

        return open_embedder()

    def screen(
        self, snapshot: Snapshot, examples: Callable[[], Mapping[str, Examples]]
    ) -> Callable[[Window], bool] | None:
        if not snapshot.method.screen:
            return None
        from ...agents.retrieval.screen import Screen

        return Screen(snapshot.ontology, self.embedder(), examples)

    def prepare(self, snapshot: Snapshot) -> None:
        """Download what the snapshot needs, with a progress bar, before any step waits for it."""
        strategy_for(snapshot).prepare(self)

    def close(self) -> None:
        if self._endpoint:
            self._endpoint.close()
