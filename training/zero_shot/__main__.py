"""Fit the zero-shot method's weights, and write them to agents/strategies/local/weights.

Usage: python -m eventwire.training.zero_shot CACHE [FILE:SCHEMA[:SAMPLE] ...]

The sentences in training/data/zero_shot are always used, so it needs a checkout. An `ontology.json` beside a file
restricts the schema's types. CACHE is a file that keeps the networks' answers, about 2 GB, so that a second run takes a
fraction of the first.

A regression reads a ranker's log odds. It is fitted on those of rankers that never saw the same schema, so that it
trusts them as far as it should for a user's own.
"""

import json
import sys
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np

from ...agents.strategies.local.agents import LocalAgents
from ...agents.strategies.local.coding import Coder
from ...agents.strategies.local.ranking import FOLDER, Ranker, Regression, Weights
from . import stages
from .cache import CachedModel
from .learners import MEMBERS, Contest, Row, fit_ranker, fit_regression
from .sources import LabelledSet, read_sources

FOLDS = 3
TRIGGER_BLOCKS = [(288, 0.3, 0.4), (768, 0.45, 0.5)]
ARGUMENT_BLOCKS = [(360, 0.4, 0.3), (1536, 0.2, 0.5)]
"""The width, scale and dropout of attention and of states. The named features come before them."""


def unfitted() -> Weights:
    """Weights that find all evidence alike, for the stages that come before theirs."""
    blank = Regression(defaultdict(float))
    one, nothing = np.ones(1, np.float32), np.zeros(1, np.float32)
    indifferent = Ranker(nothing, one, nothing[None], nothing, nothing, nothing)
    return Weights(blank, indifferent, blank, indifferent, blank, blank)


def plain(source: LabelledSet) -> LabelledSet:
    """Without a built-in schema's examples, which only a fitted ranker can read."""
    schema = source.snapshot.ontology
    types = tuple(event_type.model_copy(update={"examples": ()}) for event_type in schema.types)
    ontology = schema.model_copy(update={"types": types})
    return replace(source, snapshot=source.snapshot.model_copy(update={"ontology": ontology}))


def cross_fit(
    contests: Mapping[str, list[Contest]], blocks: list[tuple[int, float, float]]
) -> tuple[Ranker, dict[str, Ranker]]:
    """The ranker of all sources, and for each source one that did not see it."""

    def fit(names: Sequence[str], members: int) -> Ranker:
        chosen = [contest for name in names for contest in contests[name]]
        named = chosen[0].evidence.shape[1] - sum(width for width, _, _ in blocks)
        return fit_ranker(chosen, [(named, 1.0, 0.05), *blocks], members)

    # Sources that share a schema share a fold.
    fields = list(dict.fromkeys(name.split("-")[0] for name in contests))
    fold_of = {name: fields.index(name.split("-")[0]) % FOLDS for name in contests}
    folds = [fit([name for name in contests if fold_of[name] != fold], 1) for fold in range(FOLDS)]
    return fit(list(contests), MEMBERS), {name: folds[fold] for name, fold in fold_of.items()}


def fit_similarity(model: CachedModel, sources: Sequence[LabelledSet], weights: Weights) -> Weights:
    rows: list[Row] = []
    for source in sources:
        rows += stages.similarity_rows(LocalAgents(source.snapshot, model, weights), source)
    return replace(weights, similarity=fit_regression(rows))


def fit_triggers(model: CachedModel, sources: Sequence[LabelledSet], weights: Weights) -> Weights:
    def agents(source: LabelledSet, trigger: Ranker = weights.trigger) -> LocalAgents:
        return LocalAgents(source.snapshot, model, replace(weights, trigger=trigger))

    contests = {source.name: list(stages.trigger_contests(agents(source), source)) for source in sources}
    ranker, unseen = cross_fit(contests, TRIGGER_BLOCKS)
    taught = [stages.with_examples(source) for source in sources if source.is_own]
    rows = [
        row
        for source in (*map(stages.shortened, sources), *taught)
        for row in stages.confidence_rows(agents(source, trigger=unseen[source.name]), source)
    ]
    return replace(weights, trigger=ranker, confidence=fit_regression(rows))


def fit_arguments(model: CachedModel, sources: Sequence[LabelledSet], weights: Weights) -> Weights:
    def coder(source: LabelledSet, argument: Ranker = weights.argument) -> Coder:
        return LocalAgents(source.snapshot, model, replace(weights, argument=argument)).coder

    contests = {source.name: list(stages.argument_contests(coder(source), source)) for source in sources}
    ranker, unseen = cross_fit(contests, ARGUMENT_BLOCKS)
    own = [source for source in sources if source.is_own]
    numbers = [row for source in own for row in stages.number_rows(coder(source, argument=unseen[source.name]), source)]
    choices = [row for source in own for row in stages.choice_rows(coder(source), source)]
    return replace(weights, argument=ranker, number=fit_regression(numbers), choice=fit_regression(choices))


def save(weights: Weights, folder: Path) -> None:
    for name in ("trigger", "argument"):
        parts = {part: values.astype(np.float16) for part, values in asdict(getattr(weights, name)).items()}
        np.savez(folder / f"{name}.npz", **parts)
    regressions = {name: getattr(weights, name).weights for name in ("similarity", "confidence", "number", "choice")}
    (folder / "regressions.json").write_text(json.dumps(regressions, indent=1) + "\n")


def main(cache: str, *named: str) -> None:
    model, sources = CachedModel(Path(cache)), [plain(source) for source in read_sources(named)]
    weights = unfitted()
    for fit in (fit_similarity, fit_triggers, fit_arguments):
        weights = fit(model, sources, weights)
    save(weights, FOLDER)


if __name__ == "__main__":
    main(*sys.argv[1:])
