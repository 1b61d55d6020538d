"""Checking that the schema, the store, the broker and the model can be used."""

from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass

from ..agents.strategies.choice import strategy_for
from ..engine.models import Models
from ..llm.endpoint import Endpoint
from ..llm.extra_body import read_extra_body
from ..profiles.snapshots import read_choices, resolve_choices
from ..schemas.errors import (
    ConfigurationError,
    DocumentFailure,
    EventwireError,
    ModelUnavailable,
    SchemaError,
    StoreUnavailable,
)
from ..settings.all import Settings
from ..store.database import Store
from ..store.work.workers import present
from ..workers.broker import Broker, broker_kind, refuse_redis_cluster
from .profiles import under_profile
from .sample import TEXT, NoLimits, SampleExtraction, extract_sample


@dataclass(frozen=True, slots=True)
class Finding:
    part: str
    healthy: bool
    message: str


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
    _, choices = under_profile(settings)
    schema = choices.event_schema()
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
        refuse_redis_cluster(connection)
        try:
            for queue in app.conf.task_queues:
                queue(connection.default_channel).declare()
        except Exception as error:
            advice = "Give the user the right to configure queues; delete one that exists with other settings."
            raise ConfigurationError(f"{address} refuses a worker's queue: {error}. {advice}") from None
    return str(address)


def _model(settings: Settings) -> str:
    try:
        settings, choices = under_profile(settings)
    except SchemaError:  # it has a finding of its own
        choices = read_choices(settings, "casie")
    snapshot = resolve_choices(choices)
    lines = []
    if snapshot.student:
        from ..llm.local.networks import describe_student

        lines.append(describe_student(snapshot.student))
        if strategy_for(snapshot).in_process:
            return lines[0]
        snapshot = snapshot.model_copy(update={"student": None})  # it might answer the sample itself
    if strategy_for(snapshot).in_process:
        from ..llm.local.doctor import describe

        return describe()
    endpoint = Endpoint(settings.base_url, settings.model_timeout, 1, extra_body=read_extra_body(settings.extra_body))
    server = endpoint.name
    with closing(Models(lambda: endpoint, NoLimits())) as models:
        try:
            sample = extract_sample(snapshot, models)
        except DocumentFailure as error:
            raise DocumentFailure(f"{server} answers, but a sample sentence could not be extracted: {error}") from None
    names = ", ".join(dict.fromkeys(snapshot.models.values()))
    return "\n".join([*lines, f"{server} answers as {names}", *_describe_sample(sample)])


def _describe_sample(sample: SampleExtraction) -> Iterator[str]:
    tokens = sum(call.prompt_tokens + call.completion_tokens for call in sample.calls)
    calls = "1 call" if len(sample.calls) == 1 else f"{len(sample.calls)} calls"
    yield f'extracted "{TEXT}" in {calls}, {tokens:,} tokens and {sample.seconds:.1f} s'
    for event in sample.events[:3]:
        arguments = [f"{role}: {value.text}" for role, values in event.arguments.items() for value in values]
        yield ", ".join([f'{event.event_type} "{event.trigger.text}"', *arguments])
    if sample.problem:
        yield f"warning: {sample.problem}"
    if not sample.events:
        yield "warning: it found no event, where a capable model finds a data breach"
