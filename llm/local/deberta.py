"""DeBERTa version 3: BERT whose attention also weighs the distance between two tokens."""

import numpy as np

from ...schemas.local import Floats
from . import bert
from .openvino_graph import Graph, Node, constant
from .runtime import ops

MAX_TOKENS = 256


def encode(graph: Graph) -> list[Node]:
    """Each layer's vector for each token."""
    heads = graph.config["num_attention_heads"]
    width = graph.config["hidden_size"] // heads
    scale = (3 * width) ** -0.5
    distances = _distance_vectors(graph)

    # A row of T tokens has 2T - 1 distances. Only those are multiplied, and each pair of tokens then picks its own.
    length = ops.gather(ops.shape_of(graph.ids, "i32"), np.int32(1), 0)
    last = ops.subtract(length, np.int32(1))
    present = ops.add(ops.range(ops.subtract(np.int32(0), last), length, np.int32(1), "i32"), np.int32(MAX_TOKENS))
    positions = ops.range(np.int32(0), length, np.int32(1), "i32")
    queries, keys = ops.unsqueeze(positions, [1]), ops.unsqueeze(positions, [0])
    column = ops.add(ops.subtract(queries, keys), last)

    def by_distance(projection: str, tokens: Node, row: Node) -> Node:
        table = distances @ graph.weights[f"{projection}.weight"].T + graph.weights[f"{projection}.bias"]
        by_head = constant(scale * table.reshape(-1, heads, width).transpose(1, 0, 2))
        scores = ops.matmul(graph.split(tokens, heads, width), ops.gather(by_head, present, 1), False, True)
        own = ops.add(ops.multiply(row, ops.add(length, last)), column)
        return ops.gather(ops.reshape(scores, [0, 0, -1], True), own, 2)

    states = []
    x = bert.norm(graph, "deberta.embeddings", graph.lookup("deberta.embeddings.word_embeddings", graph.ids))
    for number in range(graph.config["num_hidden_layers"]):
        layer = f"deberta.encoder.layer.{number}"
        names = [f"{layer}.attention.self.{part}_proj" for part in ("query", "key", "value")]
        query, key, value = (graph.linear(name, x) for name in names)
        bias = ops.add(by_distance(names[1], query, queries), by_distance(names[0], key, keys))
        mixed = graph.attend(query, key, value, heads, width, ops.add(bias, graph.padding), scale)
        x = bert.after_attention(graph, layer, x, mixed)
        states.append(x)
    return states


def _distance_vectors(graph: Graph) -> Floats:
    """The embedding of each distance from -MAX_TOKENS to MAX_TOKENS: exact when near, in growing steps when far."""
    table = graph.weights["deberta.encoder.rel_embeddings.weight"]
    table = table - table.mean(axis=1, keepdims=True)
    table = table / np.sqrt(table.var(axis=1, keepdims=True) + graph.config["layer_norm_eps"])
    table = table * graph.weights["deberta.encoder.LayerNorm.weight"] + graph.weights["deberta.encoder.LayerNorm.bias"]
    buckets, reach = graph.config["position_buckets"], graph.config["max_position_embeddings"]
    exact = buckets // 2
    offsets = np.arange(-MAX_TOKENS, MAX_TOKENS + 1)
    far = exact + np.ceil(np.log(np.maximum(abs(offsets), 1) / exact) / np.log((reach - 1) / exact) * (exact - 1))
    vectors: Floats = table[np.where(abs(offsets) <= exact, offsets, np.sign(offsets) * far).astype(int) + buckets]
    return vectors
