"""Scoring a snapshot on held-out passages, through the four agents but with no store, so that no text is kept."""

from collections.abc import Sequence

from ..agents.assembly import assemble
from ..agents.chain import Chain
from ..agents.retrieval.narrowing import TypeIndex
from ..agents.strategies.choice import strategy_for
from ..agents.values import Examples, Window
from ..engine.models import Models
from ..evaluation.labels import Passage
from ..evaluation.pairing import Run, pair
from ..evaluation.reading import Dataset
from ..evaluation.rows import RecordRow
from ..llm.endpoint import Endpoint
from ..service.sample import NoLimits, outcomes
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
    document = passage.document
    article = Window.whole(document.text, document.title, document.published)
    found = [event for outcome in outcomes(chain, article) for event in outcome.events]
    events = assemble(found, chain.strategy.snapshot.ontology, passage.id, document.text, document.published)
    row = {"id": passage.id, "text": document.text, "events": [event.model_dump() for event in events]}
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


def _no_server() -> Endpoint:
    raise AssertionError("a trial runs local models only")
