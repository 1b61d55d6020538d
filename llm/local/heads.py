"""A student's heads as ONNX graphs. `training/network.py` is the same computation in torch, and explains it."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ...schemas.local import Floats
from ...schemas.student import REACH, ModelCard
from .graph import Graph, Tensor

Tensors = Mapping[str, Floats]
BANNED = -1e4


def members_of(tensors: Tensors) -> list[Tensors]:
    """The heads are several copies, trained apart. Their scores are averaged."""
    numbers = sorted({name.partition(".")[0] for name in tensors if "." in name})
    return [
        {name.partition(".")[2]: tensor for name, tensor in tensors.items() if name.startswith(f"{number}.")}
        for number in numbers
    ]


def bans(card: ModelCard) -> Floats:
    """For each tier, what is added to the argument tags' scores to rule out the roles that it lacks."""
    lacking = np.array([[role not in tier.roles for role in card.roles] for tier in card.tiers], np.float32)
    return np.pad(np.tile(lacking * np.float32(BANNED), 4), ((0, 0), (1, 0)))


def trigger_graph(tensors: Tensors) -> bytes:
    graph = Graph()
    apply = graph.apply
    words, topic = (
        apply("Div", apply("Sub", graph.input(name, np.float32, rank), tensors["centre"]), tensors["spread"])
        for name, rank in (("words", 3), ("topic", 2))
    )
    topic = apply("LpNormalization", topic)
    mask = apply("Unsqueeze", graph.input("mask", np.float32, 2), [2])
    scores, memories = [], []
    for member in members_of(tensors):
        entered = apply("Add", _linear(graph, member, "entry", words), _linear(graph, member, "topic", topic))
        entered = apply("Mul", apply("Gelu", entered), mask)
        read = _lstm(graph, member, "reader", entered)
        scores.append(_linear(graph, member, "triggers", read))
        memories.append(apply("Unsqueeze", apply("Concat", entered, read, axis=2), [1]))
    return graph.serialized([graph.mean(scores), apply("Concat", *memories, axis=1)])


def argument_graph(tensors: Tensors, card: ModelCard) -> bytes:
    graph = Graph()
    apply = graph.apply
    memories = graph.input("memory", np.float32, 4)
    mask = apply("Unsqueeze", graph.input("mask", np.float32, 2), [2])
    distances = graph.input("distances", np.int64, 2)
    tiers = apply("Unsqueeze", graph.input("tiers", np.int64, 1), [1])
    on_trigger = apply("Unsqueeze", graph.cast(apply("Equal", distances, REACH), np.float32), [1])
    on_trigger = apply("LpNormalization", on_trigger, p=1)
    scores, classes = [], []
    for number, member in enumerate(members_of(tensors)):
        memory = apply("Gather", memories, number, axis=1)
        trigger = apply("MatMul", on_trigger, memory)
        entered = apply(
            "Sum",
            _linear(graph, member, "recall", memory),
            _linear(graph, member, "trigger", trigger),
            apply("Gather", member["tiers.weight"], tiers),
            apply("Gather", member["distances.weight"], distances),
        )
        read = _lstm(graph, member, "filler", apply("Mul", entered, mask))
        scores.append(_linear(graph, member, "arguments", read))
        strongest = apply("ReduceMax", apply("Mul", apply("Add", read, 1.0), mask), axes=[1])
        summary = apply("Concat", apply("MatMul", on_trigger, read), apply("Sub", strongest, 1.0), trigger, axis=2)
        classes.append(apply("Squeeze", _linear(graph, member, "classes", summary), [1]))
    allowed = apply("Add", graph.mean(scores), apply("Gather", bans(card), tiers))
    return graph.serialized([allowed, graph.mean(classes)])


def _linear(graph: Graph, member: Tensors, name: str, x: Tensor) -> Tensor:
    return graph.apply("Add", graph.apply("MatMul", x, member[f"{name}.weight"].T), member[f"{name}.bias"])


def _lstm(graph: Graph, member: Tensors, name: str, x: Tensor) -> Tensor:
    def both_ways(kind: str) -> Any:
        gates = np.stack([np.split(member[f"{name}.weight_{kind}_l0{way}"], 4) for way in ("", "_reverse")])
        return gates[:, [0, 3, 1, 2]].reshape(2, -1, gates.shape[-1])  # from torch's order of gates to ONNX's

    recurrent = both_ways("hh")
    by_word = graph.apply("Transpose", x, perm=[1, 0, 2])
    read = graph.apply(
        "LSTM", by_word, both_ways("ih"), recurrent, direction="bidirectional", hidden_size=recurrent.shape[-1]
    )
    return graph.apply("Reshape", graph.apply("Transpose", read, perm=[2, 0, 1, 3]), [0, 0, -1])
