"""One real extraction of a sample sentence, in this thread and with no store, to prove that a remote model works."""

import time
from collections import deque
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice

from ..agents.chain import Chain, Job, Outcome
from ..agents.retrieval.narrowing import TypeIndex
from ..agents.strategies.choice import strategy_for
from ..agents.values import Examples, Window
from ..engine.models import Models
from ..schemas.errors import DocumentFailure
from ..schemas.event import Event
from ..schemas.loading import load_schema
from ..schemas.model import Call, ModelId, Permit, metered
from ..schemas.ontology import Schema
from ..settings.snapshot import Snapshot

TEXT = "Hackers stole 500 customer records from Acme Freight on Friday."
MAX_TYPES = 20
MAX_STEPS = 30
"""A model that finds an event in every word is not followed to the end."""


@dataclass(frozen=True, slots=True)
class SampleExtraction:
    events: list[Event]
    calls: list[Call]
    seconds: float
    problem: str | None


class NoLimits:
    """The `Limiter` for one call at a time, and that call's `Permit`."""

    def __init__(self) -> None:
        self._heard_at = 0.0

    @contextmanager
    def permit(self, model: ModelId, tokens: int, call: Hashable | None = None) -> Iterator[Permit]:
        self.heard()
        yield self

    def heard(self) -> None:
        self._heard_at = time.monotonic()

    def silent_for(self) -> float:
        return time.monotonic() - self._heard_at

    def answered(self, call: Call) -> None:
        pass

    def deny(self, model: ModelId, reason: str) -> None:
        pass

    def settle(self, model: ModelId, tokens: int) -> None:
        pass


def extract_sample(snapshot: Snapshot, models: Models) -> SampleExtraction:
    """Raises what the model raises, and DocumentFailure if its replies are of no use."""
    snapshot = snapshot.model_copy(update={"ontology": _with_breach(snapshot.ontology)})
    strategy = strategy_for(snapshot)
    agents = strategy.open(models)
    examples = {event_type.name: Examples() for event_type in snapshot.ontology.types}
    chain = Chain(strategy, agents, lambda: examples, lambda: TypeIndex(snapshot.ontology, examples))
    started, problem = time.monotonic(), None
    calls: list[Call] = []
    events: list[Event] = []
    with metered(calls.append):
        for outcome in islice(outcomes(chain, Window.whole(TEXT)), MAX_STEPS):
            events += outcome.events
            problem = problem or outcome.problem
        seconds, own_calls = time.monotonic() - started, [call for call in calls if not call.error]
        if problem and not events:
            raise DocumentFailure(problem)
        for agent, name in snapshot.models.items():
            if all(call.model != name for call in calls):
                models.remote(snapshot).probe(agent)
    return SampleExtraction(events, own_calls, seconds, problem)


def outcomes(chain: Chain, article: Window) -> Iterator[Outcome]:
    """Of each step, as it is run in this thread."""
    jobs = deque([Job(stage="retrieve")])
    while jobs:
        outcome = chain.run(article, jobs.popleft())
        jobs += outcome.successors
        yield outcome


def _with_breach(schema: Schema) -> Schema:
    """The user's own types give the prompt its real size; one more gives the sample something to find."""
    if any("breach" in event_type.name.lower() for event_type in schema.types[:MAX_TYPES]):
        return schema.model_copy(update={"types": schema.types[:MAX_TYPES]})
    breach = next(event_type for event_type in load_schema("casie").types if event_type.name == "Databreach")
    return schema.model_copy(update={"types": (*schema.types[: MAX_TYPES - 1], breach)})
