"""Checking that the schema, the store, the broker and the model can be used."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass

from ..llm.endpoint import Endpoint
from ..llm.remote import RemoteModel
from ..schemas.errors import ConfigurationError, EventwireError, ModelUnavailable, StoreUnavailable
from ..schemas.loading import load_schema
from ..schemas.model import Flight, ModelId
from ..schemas.ontology import Schema
from ..settings.all import Settings
from ..store.database import Store
from ..store.workers import present
from ..tasks.snapshots import make_snapshot
from ..workers.broker import Broker, broker_kind


@dataclass(frozen=True, slots=True)
class Finding:
    part: str
    healthy: bool
    message: str


class _NoLimits:
    def permit(self, model: ModelId, tokens: int, call: Hashable | None = None) -> AbstractContextManager[Flight]:
        return nullcontext(Flight())

    def deny(self, model: ModelId, reason: str) -> None:
        pass

    def settle(self, model: ModelId, tokens: int) -> None:
        pass


def diagnose(settings: Settings) -> Iterator[Finding]:
    checks: dict[str, Callable[[Settings], str]] = {
        "schema": _schema,
        "store": _store,
        "broker": _broker,
        "model": _model,
    }
    for part, check in checks.items():
        try:
            yield Finding(part, True, check(settings))
        except StoreUnavailable as error:
            yield Finding(part, False, f"{error}. Start the database, or check --db.")
        except ModelUnavailable as error:
            yield Finding(part, False, f"{error}. Start the server, or check --base-url.")
        except EventwireError as error:
            yield Finding(part, False, str(error))


def _schema(settings: Settings) -> str:
    schema = load_schema(settings.schema)
    return f"{schema.name}, event types: {len(schema.types)}"


def _store(settings: Settings) -> str:
    with Store(settings.db) as store, store.transaction() as connection:
        return f"{store.name}, live workers: {len(present(connection))}"


def _broker(settings: Settings) -> str:
    if broker_kind(settings) == "memory":
        return "inside the process; nothing to set up"
    app = Broker(settings).app
    with app.connection_for_write(connect_timeout=5) as connection:
        address = connection.as_uri()
        try:
            connection.ensure_connection(max_retries=0)
        except Exception as error:  # each transport has its own errors
            raise ConfigurationError(f"{address} cannot be reached: {error}. Start it, or check --broker.") from None
        try:
            for queue in app.conf.task_queues:
                queue(connection.default_channel).declare()
        except Exception as error:
            advice = "Give the user the right to configure queues; delete one that exists with other settings."
            raise ConfigurationError(f"{address} refuses a worker's queue: {error}. {advice}") from None
    return str(address)


def _model(settings: Settings) -> str:
    snapshot = make_snapshot(settings, Schema(name="none", types=()))
    if snapshot.local:
        from ..llm.local.doctor import describe

        return describe(settings.local_model)
    endpoint = Endpoint(settings.base_url, min(settings.model_timeout, 30), 1)
    model = RemoteModel(endpoint, snapshot.models, _NoLimits(), {})
    agents = {name: agent for agent, name in snapshot.models.items()}
    for agent in agents.values():
        model.probe(agent)
    return f"{endpoint.name} answers as {', '.join(agents)}"
