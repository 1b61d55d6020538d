"""The BERT encoder, which MiniLM and RoBERTa both are."""

import numpy as np

from .openvino_graph import Graph, Node, constant
from .runtime import ops


def encode(graph: Graph, prefix: str = "", first_position: int = 0) -> list[Node]:
    """Each layer's vector for each token."""
    heads = graph.config["num_attention_heads"]
    width = graph.config["hidden_size"] // heads
    table = f"{prefix}embeddings"
    positions = graph.lookup(f"{table}.position_embeddings", ops.add(graph.positions, np.int32(first_position)))
    x = ops.add(graph.lookup(f"{table}.word_embeddings", graph.ids), positions)
    x = norm(graph, table, ops.add(x, constant(graph.weights[f"{table}.token_type_embeddings.weight"][0])))
    states = []
    for number in range(graph.config["num_hidden_layers"]):
        layer = f"{prefix}encoder.layer.{number}"
        query, key, value = (graph.linear(f"{layer}.attention.self.{part}", x) for part in ("query", "key", "value"))
        x = after_attention(graph, layer, x, graph.attend(query, key, value, heads, width, graph.padding, width**-0.5))
        states.append(x)
    return states


def after_attention(graph: Graph, layer: str, x: Node, mixed: Node) -> Node:
    """The rest of a layer, from its input and what attention gathered."""
    x = norm(graph, f"{layer}.attention.output", ops.add(x, graph.linear(f"{layer}.attention.output.dense", mixed)))
    wide = ops.gelu(graph.linear(f"{layer}.intermediate.dense", x), "erf")
    return norm(graph, f"{layer}.output", ops.add(x, graph.linear(f"{layer}.output.dense", wide)))


def norm(graph: Graph, name: str, x: Node) -> Node:
    scale, shift = (constant(graph.weights[f"{name}.LayerNorm.{part}"]) for part in ("weight", "bias"))
    return ops.add(ops.multiply(ops.mvn(x, [2], True, graph.config["layer_norm_eps"], "inside_sqrt"), scale), shift)
