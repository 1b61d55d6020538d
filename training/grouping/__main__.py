"""Fits the weights of grouping again, and prints their scores on folds that they were not fitted on.

    python -m eventwire.training.grouping DATA WORK

DATA holds the public sets that docs/accuracy.md names. The students' records are kept in the folder WORK.
"""

import json
import random
import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from ...evaluation.happenings import b_cubed
from ...incidents.grouping.features import features
from ...incidents.grouping.score import WEIGHTS_FILE, compare, setting
from ...incidents.grouping.traits import Traits
from ...incidents.grouping.vetoes import veto
from ...schemas.incident import Match
from .placing import grouped
from .regression import Pair, fit
from .streams import FOLDS, Sources, Stream

MISSED = 0.2
"""The share of true matches that is passed over while pairs are gathered, since real incidents are often in pieces."""


def pairs_of(stream: Stream) -> list[Pair]:
    """Every comparison that placing makes when the labels decide, and no veto does."""
    happenings = {traits.incident.id: happening for article in stream.articles for traits, happening in article}
    pairs, chance = [], random.Random(0)

    def by_label(known: Traits, new: Traits) -> Match:
        is_same = happenings[known.incident.id] == happenings[new.incident.id]
        if not veto(known, new):
            pairs.append(Pair(features(known, new), setting(known, new), is_same, stream.weight))
        return Match(chance=is_same and chance.random() > MISSED)

    labelled = [[report for report in article if report[1]] for article in stream.articles]
    grouped(replace(stream, articles=labelled), by_label)
    return pairs


def validate(streams: Sequence[Stream], pairs: Sequence[list[Pair]]) -> None:
    placed: dict[str, list[tuple[tuple[int, str], tuple[int, str]]]] = {}
    for fold in range(FOLDS):
        weights = fit([pair for stream, own in zip(streams, pairs, strict=True) if stream.fold != fold for pair in own])
        for number, stream in enumerate(streams):
            for happening, incident in (
                grouped(stream, partial(compare, weights=weights)) if stream.fold == fold else ()
            ):
                placed.setdefault(stream.name, []).append(((number, happening), (number, incident)))
    for name, found in placed.items():
        score = b_cubed([happening for happening, _ in found], [incident for _, incident in found])
        mixed = sum(count > 1 for count in Counter(incident for _, incident in set(found)).values())
        joined = sum(count > 1 for count in Counter(incident for _, incident in found).values())
        b_cubed_figures = f"precision {score.precision}, recall {score.recall}, F1 {score.f1}"
        print(f"{name}: {len(found)} reports, {mixed} mixed of {joined} joined, B-cubed {b_cubed_figures}")


def main(data: Path, work: Path) -> None:
    work.mkdir(parents=True, exist_ok=True)
    streams = Sources(data, work).streams()
    pairs = [pairs_of(stream) for stream in streams]
    validate(streams, pairs)
    weights = fit([pair for own in pairs for pair in own])
    lines = (f"  {json.dumps(name)}: {json.dumps(both)}" for name, both in weights.items())
    WEIGHTS_FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
    print(f"Fitted on {sum(map(len, pairs))} pairs: {WEIGHTS_FILE}")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), Path(sys.argv[2]))
