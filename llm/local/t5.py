"""T5 version 1.1, as far as the first token of its answer."""

import numpy as np

from .openvino_graph import Graph, Node, constant
from .runtime import ops


def first_token(graph: Graph) -> Node:
    """Log probabilities over the vocabulary, for each prompt."""
    heads, width = graph.config["num_heads"], graph.config["d_kv"]

    def norm(name: str, x: Node) -> Node:
        square = ops.reduce_mean(ops.power(x, constant(2)), [-1], True)
        size = ops.sqrt(ops.add(square, constant(graph.config["layer_norm_epsilon"])))
        return ops.multiply(ops.divide(x, size), constant(graph.weights[f"{name}.weight"]))

    def attention(name: str, x: Node, over: Node, bias: Node) -> Node:
        key, value = graph.linear(f"{name}.k", over), graph.linear(f"{name}.v", over)
        mixed = graph.attend(graph.linear(f"{name}.q", x), key, value, heads, width, bias, 1.0)
        return graph.linear(f"{name}.o", mixed)

    def feed_forward(layer: str, x: Node) -> Node:
        normed, name = norm(f"{layer}.layer_norm", x), f"{layer}.DenseReluDense"
        gate = ops.gelu(graph.linear(f"{name}.wi_0", normed), "tanh")
        return ops.add(x, graph.linear(f"{name}.wo", ops.multiply(gate, graph.linear(f"{name}.wi_1", normed))))

    x = graph.lookup("shared", graph.ids)
    bias = ops.add(_distance_bias(graph), graph.padding)
    for number in range(graph.config["num_layers"]):
        layer = f"encoder.block.{number}.layer"
        normed = norm(f"{layer}.0.layer_norm", x)
        x = feed_forward(f"{layer}.1", ops.add(x, attention(f"{layer}.0.SelfAttention", normed, normed, bias)))
    prompt = norm("encoder.final_layer_norm", x)

    start = constant(graph.weights["shared.weight"][graph.config["decoder_start_token_id"]])
    y = ops.multiply(ops.unsqueeze(ops.gather(graph.mask, [0], 1), [2]), start)
    for number in range(graph.config["num_decoder_layers"]):
        layer = f"decoder.block.{number}.layer"
        # A lone token attends only to itself.
        value = graph.linear(f"{layer}.0.SelfAttention.v", norm(f"{layer}.0.layer_norm", y))
        y = ops.add(y, graph.linear(f"{layer}.0.SelfAttention.o", value))
        y = ops.add(y, attention(f"{layer}.1.EncDecAttention", norm(f"{layer}.1.layer_norm", y), prompt, graph.padding))
        y = feed_forward(f"{layer}.2", y)
    return ops.squeeze(ops.log_softmax(graph.linear("lm_head", norm("decoder.final_layer_norm", y)), 2), [1])


def _distance_bias(graph: Graph) -> Node:
    """What each head adds for the distance between two tokens: exact when near, in growing steps when far."""
    table = graph.weights["encoder.block.0.layer.0.SelfAttention.relative_attention_bias.weight"]
    reach = graph.config.get("relative_attention_max_distance", 128)
    exact = len(table) // 4
    offsets = np.arange(-reach, reach + 1)
    far = exact + (np.log(np.maximum(abs(offsets), 1) / exact) / np.log(reach / exact) * exact + 1e-6).astype(int)
    buckets = np.where(abs(offsets) < exact, abs(offsets), np.minimum(far, 2 * exact - 1)) + (offsets > 0) * 2 * exact

    positions = ops.gather(graph.positions, [0], 0)
    apart = ops.subtract(ops.unsqueeze(positions, [1]), ops.unsqueeze(positions, [2]))
    index = ops.add(ops.minimum(ops.maximum(apart, np.int32(-reach)), np.int32(reach)), np.int32(reach))
    return ops.transpose(ops.gather(constant(table[buckets]), index, 0), [0, 3, 1, 2])
