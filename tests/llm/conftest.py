import threading

import pytest

from eventwire.engine.dialects import StoredDialects
from eventwire.engine.limits.gate import Gate
from eventwire.llm.dialect import Sampling
from eventwire.llm.endpoint import Endpoint
from eventwire.llm.remote import ModelServer, RemoteModel
from eventwire.schemas.model import AGENTS
from eventwire.store.database import Store


@pytest.fixture(scope="module")
def shared_store(tmp_path_factory):
    """Tests do not meet in it, since each one's server has another address."""
    with Store(str(tmp_path_factory.mktemp("llm") / "store.db")) as store:
        yield store


@pytest.fixture
def worker(model, shared_store, request):
    """Opens the `model` server as one more worker of a fleet would."""
    endpoints = []

    def start(timeout=60, **sampling):
        endpoints.append(Endpoint(f"{model.url}/{abs(hash(request.node.name))}", timeout, 16))
        gate = Gate(shared_store, threading.Event(), concurrency=16)
        server = ModelServer(endpoints[-1], gate, StoredDialects(shared_store))
        return RemoteModel(server, dict.fromkeys(AGENTS, "m"), Sampling(**sampling))

    yield start
    for endpoint in endpoints:
        endpoint.close()
