"""Each 8-bit graph against what the `transformers` library computes from the same weights (`reference/make.py`)."""

from pathlib import Path

import numpy as np
import pytest

from eventwire.llm.local import embedder, entailer, reader, transformer
from eventwire.llm.local.families import Checkpoint
from eventwire.llm.local.graph import open_session

REFERENCE = Path(__file__).with_name("reference")
ROUNDING = 0.03
"""The mean error that eight bits may cause, against the mean size of the values."""


def reference(family):
    with np.load(REFERENCE / family / "expected.npz") as arrays:
        return {name: values.astype(np.int64 if name == "ids" else np.float32) for name, values in arrays.items()}


def computed(family, head, ids):
    graph = transformer.build(Checkpoint(family, REFERENCE / family), head, ids[0])
    return open_session(graph).run(None, {"ids": ids})


def error(found, expected):
    assert found.shape == expected.shape
    return abs(found - expected).mean() / abs(expected).mean()


@pytest.mark.parametrize("family", ["bert", "distilbert", "roberta", "xlm-roberta", "camembert", "deberta-v2"])
def test_every_layer_of_every_family(family):
    expected = reference(family)
    *states, attention = computed(
        family, lambda model: [*map(model.by_row, model.states), model.attention()], expected["ids"]
    )
    assert max(error(*pair) for pair in zip(states, expected["states"], strict=True)) < ROUNDING
    assert error(attention, expected["attention"]) < ROUNDING


def test_the_embedder():
    expected = reference("bert")
    (vectors,) = computed("bert", embedder.head, expected["ids"])
    means = expected["states"][-1].mean(axis=1)
    assert error(vectors, means / np.linalg.norm(means, axis=1, keepdims=True)) < ROUNDING


@pytest.mark.parametrize(
    ("family", "network"), [("deberta-v2", entailer), ("roberta", reader)], ids=["entailer", "reader"]
)
def test_a_networks_logits_states_and_attention(family, network):
    expected = reference(family)
    logits, states, attention = computed(family, network.head, expected["ids"])
    assert error(logits, expected["logits"]) < ROUNDING
    assert error(states, expected["states"][network.MIDDLE_LAYER]) < ROUNDING
    assert error(attention, expected["attention"]) < ROUNDING


@pytest.mark.parametrize("family", ["roberta", "deberta-v2"])
def test_a_row_gives_the_same_numbers_alone_as_beside_another(family):
    ids = reference(family)["ids"]
    graph = transformer.build(Checkpoint(family, REFERENCE / family), lambda model: model.states[-1:], ids[0])
    session = open_session(graph)
    alone = [session.run(None, {"ids": row})[0] for row in ids]
    assert np.array_equal(session.run(None, {"ids": ids})[0], np.concatenate(alone))
