"""The models of this process, opened when a snapshot first needs them."""

import threading
from collections.abc import Callable, Mapping

from ..agents.strategies.choice import strategy_for
from ..agents.values import Examples, Window
from ..llm.dialect import Sampling
from ..llm.endpoint import Endpoint
from ..llm.remote import ModelServer, RemoteModel
from ..profiles.students import fetch_student
from ..schemas.local import Embedder, LocalModel
from ..schemas.model import DialectStore, Limiter
from ..schemas.student import StudentNetworks, StudentRef
from ..settings.snapshot import Snapshot
from ..store.database import Store


class Models:
    """Those on one server, and the local ones."""

    def __init__(
        self,
        connect: Callable[[], Endpoint],
        limiter: Limiter,
        dialects: DialectStore | None = None,
        store: Store | None = None,
    ) -> None:
        self._store = store
        self._connect = connect
        self._limiter = limiter
        self._dialects = dialects
        self._lock = threading.Lock()
        self._server: ModelServer | None = None

    def remote(self, snapshot: Snapshot) -> RemoteModel:
        with self._lock:
            if self._server is None:
                self._server = ModelServer(self._connect(), self._limiter, self._dialects)
        sampling = Sampling(snapshot.method.temperature, snapshot.method.reasoning_effort)
        return RemoteModel(self._server, snapshot.models, sampling)

    def local(self) -> LocalModel:
        from ..llm.local.model import open_local_model

        return open_local_model()

    def embedder(self) -> Embedder:
        from ..llm.local.embedder import open_embedder

        return open_embedder()

    def student(self, student: StudentRef) -> StudentNetworks:
        from ..llm.local.networks import open_student

        return open_student(student, lambda: fetch_student(student, self._store))

    def screen(
        self, snapshot: Snapshot, examples: Callable[[], Mapping[str, Examples]]
    ) -> Callable[[Window], bool] | None:
        if not snapshot.method.screen:
            return None
        if own := strategy_for(snapshot).screen(self):
            return own
        from ..agents.retrieval.screen import Screen

        return Screen(snapshot.ontology, self.embedder(), examples)

    def prepare(self, snapshot: Snapshot) -> None:
        """Download what the snapshot needs, with a progress bar, before any step waits for it."""
        strategy_for(snapshot).prepare(self)

    def close(self) -> None:
        if self._server:
            self._server.endpoint.close()
