"""Scoring a snapshot on held-out passages, through the four agents but with no store, so that no text is kept."""

from collections import deque
from collections.abc import Sequence

from ..agents.assembly import assemble
from ..agents.chain import Chain, Job
from ..agents.retrieval.narrowing import TypeIndex
from ..agents.strategies.choice import strategy_for
from ..agents.values import Examples, Window
from ..engine.models import Models
from ..evaluation.labels import Passage
from ..evaluation.pairing import Run, pair
from ..evaluation.reading import Dataset
from ..evaluation.rows import RecordRow
from ..llm.endpoint import Endpoint
from ..schemas.event import Event
from ..service.sample import NoLimits
from ..settings.snapshot import Snapshot
from .progress import Progress


def run(name: str, snapshot: Snapshot, passages: Sequence[Passage], progress: Progress) -> Run:
    chain = _chain(snapshot, Models(_no_server, NoLimits()))
    predictions = Dataset(name)
    with progress(f"Scoring ({name})", sum(len(passage.text) for passage in passages)) as advance:
        for passage in passages:
            predictions.passages.append(predict(chain, passage))
            advance(len(passage.text))
    return pair(Dataset("the held-out articles", list(passages)), predictions, name)


def predict(chain: Chain, passage: Passage) -> Passage:
    row = {"id": passage.id, "text": passage.text, "events": [event.model_dump() for event in _extract(chain, passage)]}
    return RecordRow.model_validate(row).passage("trial", 0, predicted=True)


def _chain(snapshot: Snapshot, models: Models) -> Chain:
    strategy = strategy_for(snapshot)
    strategy.prepare(models)
    agents = strategy.open(models)
    examples = {
        event_type.name: agents.write_examples(event_type) if strategy.writes_examples else Examples()
        for event_type in snapshot.ontology.types
    }
    return Chain(strategy, agents, lambda: examples, lambda: TypeIndex(snapshot.ontology, examples))


def _extract(chain: Chain, passage: Passage) -> list[Event]:
    events: list[Event] = []
    article = Window.whole(passage.text, passage.document.title, passage.document.published)
    jobs = deque([Job(stage="retrieve")])
    while jobs:
        outcome = chain.run(article, jobs.popleft())
        events += outcome.events
        jobs += outcome.successors
    return assemble(events, chain.strategy.snapshot.ontology, passage.id, passage.text, passage.document.published)


def _no_server() -> Endpoint:
    raise AssertionError("a trial runs local models only")
