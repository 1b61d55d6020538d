"""The BERT encoder, which MiniLM and RoBERTa both are."""

import numpy as np

from .graph import Graph, Node, constant
from .runtime import ops


def encode(graph: Graph, prefix: str = "", first_position: int = 0) -> Node:
    """The last layer's vector for each token."""
    heads = graph.config["num_attention_heads"]
    width = graph.config["hidden_size"] // heads

    def norm(name: str, x: Node) -> Node:
        scale, shift = (constant(graph.weights[f"{name}.LayerNorm.{part}"]) for part in ("weight", "bias"))
        return ops.add(ops.multiply(ops.mvn(x, [2], True, graph.config["layer_norm_eps"], "inside_sqrt"), scale), shift)

    table = f"{prefix}embeddings"
    positions = graph.lookup(f"{table}.position_embeddings", ops.add(graph.positions, np.int32(first_position)))
    x = ops.add(graph.lookup(f"{table}.word_embeddings", graph.ids), positions)
    x = norm(table, ops.add(x, constant(graph.weights[f"{table}.token_type_embeddings.weight"][0])))
    for number in range(graph.config["num_hidden_layers"]):
        layer = f"{prefix}encoder.layer.{number}"
        query, key, value = (graph.linear(f"{layer}.attention.self.{part}", x) for part in ("query", "key", "value"))
        mixed = graph.attend(query, key, value, heads, width, graph.padding, width**-0.5)
        x = norm(f"{layer}.attention.output", ops.add(x, graph.linear(f"{layer}.attention.output.dense", mixed)))
        wide = ops.gelu(graph.linear(f"{layer}.intermediate.dense", x), "erf")
        x = norm(f"{layer}.output", ops.add(x, graph.linear(f"{layer}.output.dense", wide)))
    return x
