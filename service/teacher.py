"""A remote model that labels texts for a student, and writes further ones. Each answer is paid for once."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

from ..agents.retrieval.further_sentences import FurtherSentences
from ..agents.strategies.estimates import sample_examples
from ..agents.values import Examples
from ..engine.context import Context
from ..engine.limits.gate import BudgetSpent
from ..engine.upkeep import ObstacleLog
from ..llm.prices import Prices
from ..profiles.targets import target_of
from ..schemas.document import Document
from ..schemas.errors import DocumentFailure, InputError, ModelDenied, ModelUnavailable, Postponed
from ..schemas.model import Call, metered
from ..schemas.ontology import Schema
from ..schemas.work import Obstacle
from ..settings.all import Settings
from ..store.database import Connection
from ..store.dialect import chunks
from ..store.work import ledger
from ..store.work.examples import claim_examples, save_examples, stored_examples
from .estimates import Estimate, Estimator
from .extraction import Extraction, Result
from .intake import take_in
from .profiles import ExtractionRequest

SHORTEST_WAIT = 0.2


class Teacher(Extraction):
    """Its texts are trials, so they reach no record, incident, alert or webhook."""

    def __init__(self, settings: Settings, model: str, schema: Schema) -> None:
        request = ExtractionRequest(settings)
        self._prices = Prices(settings)
        # No task writes further sentences, so the model is asked from this process even where there is a fleet.
        super().__init__(replace(settings, broker=None))
        (profile,) = request.profiles(self.store, save=False)
        choices = profile.choices.model_copy(update={"models": {"model": model}})
        if schema != choices.event_schema():
            choices = choices.model_copy(update={"ontology": schema})
        self.model = model
        self.target = target_of(profile.name, choices)

    def estimate(self, documents: Sequence[Document]) -> Estimate:
        estimator = Estimator(self.store, self.target, self._prices)
        for batch in chunks(documents):
            estimator.add_documents(batch, redo_pruned=True)
        return estimator.estimate

    def estimate_writing(self, wanted: Sequence[FurtherSentences]) -> Estimate:
        """For writing these and labelling all of them."""
        estimator = Estimator(self.store, self.target, self._prices, with_examples=False)
        with self.store.reading() as connection:
            stored = stored_examples(connection, [each.key for each in wanted])
        for each in wanted:
            if each.key in stored:
                estimator.add_documents(_documents(stored[each.key]), redo_pruned=True)
            else:
                estimator.add_calls([each.estimate()])
                for sentence in sample_examples(each.count).sentences:
                    estimator.add_text(sentence)
        return estimator.estimate

    def label(self, documents: Sequence[Document]) -> Iterator[Result | InputError]:
        targets = [self.target]
        return self.follow(
            targets, partial(take_in, documents, self.store, targets, "bulk", redo_pruned=True, purpose="trial")
        )

    def write(self, wanted: Sequence[FurtherSentences]) -> Iterator[list[Document]]:
        """The sentences of each, in order."""
        self.start([self.target])
        assert self.runtime
        pool = ThreadPoolExecutor(self._settings.concurrency)
        try:
            yield from map(_documents, pool.map(partial(self._written, self.runtime.context), wanted))
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def _written(self, context: Context, wanted: FurtherSentences) -> str:
        """Waits as a step does: for another command that is writing them, an outage, a limit or the budget."""
        key, obstacles = wanted.key, ObstacleLog()
        while True:
            with self.store.reading() as connection:
                if body := stored_examples(connection, [key]).get(key):
                    return body
            wait = SHORTEST_WAIT
            try:
                if self.store.run(partial(claim_examples, key=key, worker=context.worker)):
                    return self._ask(context, wanted)
            except ModelDenied:
                raise
            except Postponed as error:
                wait = max(wait, error.retry_after or 0)
                if isinstance(error, BudgetSpent | ModelUnavailable):
                    obstacles.update([Obstacle("budget" if isinstance(error, BudgetSpent) else "outage", str(error))])
                self._check_for_obstacle()
            if context.stopping.wait(wait):
                raise Postponed("the worker is stopping", 0)

    def _ask(self, context: Context, wanted: FurtherSentences) -> str:
        model = context.models_at(self.target.server).remote(self.target.snapshot)
        calls: list[Call] = []
        body = None

        def commit(connection: Connection) -> None:
            ledger.record_charges(connection, wanted.key, [(call, self._prices.cost(call)) for call in calls])
            if body:
                save_examples(connection, wanted.key, body)

        try:
            with metered(calls.append):
                body = wanted.write(model).model_dump_json()
        except DocumentFailure:  # a refusal is paid for too, and asking again would bring another
            body = Examples().model_dump_json()
        finally:
            self.store.run(commit)
        return body


def _documents(body: str) -> list[Document]:
    sentences = Examples.model_validate_json(body).sentences
    return [Document(source="the retrieval agent", text=sentence) for sentence in sentences]
