"""What some work would cost, worked out with no model call."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ..agents.strategies.choice import strategy_for
from ..exports.wording import counted
from ..llm.prices import Prices
from ..schemas.document import Document
from ..schemas.model import Call
from ..settings.snapshot import Target
from ..store.database import Store
from ..store.work.examples import stored_examples
from ..store.work.queueing import has_result


@dataclass
class Estimate:
    """Remote calls only. It assumes that every text has events, and that nothing needs a patch."""

    profile: str
    model: str | None
    """None for a local model, which costs only time."""
    documents: int = 0
    already_done: int = 0
    calls: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    cost: float = 0.0


class Estimator:
    def __init__(self, store: Store, target: Target, prices: Prices, with_examples: bool = True) -> None:
        self._owes_examples = with_examples
        self._store = store
        self._target = target
        self._prices = prices
        self._strategy = strategy_for(target.snapshot)
        self.estimate = Estimate(
            target.profile, None if self._strategy.in_process else target.snapshot.models["planning"]
        )

    def add_documents(self, batch: Sequence[Document], redo_pruned: bool) -> None:
        with self._store.reading() as connection:
            done = has_result(connection, batch, self._target, redo_pruned)
        self.estimate.already_done += sum(done)
        for document, is_done in zip(batch, done, strict=True):
            if not is_done:
                self.add_text(document.text)

    def add_text(self, text: str) -> None:
        if self._owes_examples:
            self._owes_examples = False
            examples = self._strategy.estimate_examples()
            with self._store.reading() as connection:
                stored = stored_examples(connection, list(examples))
            self.add_calls(call for key, call in examples.items() if key not in stored)
        self.estimate.documents += 1
        self.add_calls(self._strategy.estimate(text))

    def add_calls(self, calls: Iterable[Call]) -> None:
        for call in calls:
            self.estimate.calls += 1
            self.estimate.prompt_tokens += call.prompt_tokens
            self.estimate.completion_tokens += call.completion_tokens
            self.estimate.cost += self._prices.cost(call)


def expense(estimate: Estimate) -> str:
    if estimate.model is None:
        return "0 remote calls, 0 tokens and no cost, on the local model"
    tokens = f"{estimate.prompt_tokens:,} prompt and {estimate.completion_tokens:,} completion tokens"
    unpriced = estimate.calls and not estimate.cost
    cost = "unknown without --prompt-price and --completion-price" if unpriced else f"{estimate.cost:,.4f}"
    return f"about {counted(estimate.calls, 'call')} to {estimate.model}, {tokens}, cost {cost}"
