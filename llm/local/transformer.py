"""BERT and DeBERTa as ONNX graphs with 8-bit products.

A graph reads `ids`: one row of tokens, or several of one length, so it has no padding. Each token is rounded by itself,
so a row's result does not depend on the rows beside it.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from ...schemas.local import Floats
from .families import Checkpoint
from .graph import Graph, Tensor, open_session

MAX_TOKENS = 256
"""The longest row that every family reads."""

_WEIGHT_LEVELS = 63
"""Seven bits. With eight, the sum of two products overflows on a processor without VNNI instructions."""
_LEAST_GELU = -0.17

Head = Callable[["Transformer"], Sequence[Tensor]]
"""Adds a task's last steps to a graph, and names its outputs."""


def build(checkpoint: Checkpoint, head: Head, sample: Sequence[int], depth: int | None = None) -> bytes:
    """The first `depth` layers, or all, with a head on them. `sample` is the tokens of any text."""
    depth = checkpoint.config["num_hidden_layers"] if depth is None else depth
    model = Transformer(checkpoint, depth, _dampers(checkpoint, depth, sample))
    return model.graph.serialized(head(model))


def _dampers(checkpoint: Checkpoint, depth: int, sample: Sequence[int]) -> dict[str, Floats]:
    """For each normalisation, what to divide its dimensions by before they are rounded to 8 bits.

    A few of them are forty times as large as the rest, whatever the text, and would leave those few levels. So half of
    their excess moves into the weights, as in SmoothQuant. Powers of two come out the same on every machine.
    """
    model = Transformer(checkpoint, depth, {})
    session = open_session(model.graph.serialized(list(model.norms)))
    dampers = {}
    for name, values in zip(model.norms.values(), session.run(None, {"ids": np.array(sample, np.int64)}), strict=True):
        sizes = np.sqrt((values[1:] ** 2).mean(axis=0))
        dampers[name] = 2 ** np.rint(np.log2(np.maximum(sizes / np.median(sizes), 1)) / 2)
    return dampers


class Transformer:
    """A graph under construction."""

    def __init__(self, checkpoint: Checkpoint, depth: int, dampers: Mapping[str, Floats]) -> None:
        self.graph = graph = Graph()
        self.norms: dict[Tensor, str] = {}
        self._dampers = dampers
        self._apply = apply = graph.apply
        self._weights = checkpoint
        self._heads = checkpoint.config["num_attention_heads"]
        self._width = checkpoint.config["hidden_size"] // self._heads
        rows = graph.input("ids", np.int64, None)
        self._length = apply("Shape", rows, start=-1)
        self._ids = apply("Reshape", rows, [-1])
        self._shares: list[Tensor] = []
        self.states = [self._embed()]
        """The embeddings, and each layer's output: a vector for each token, row after row."""
        for number in range(depth):
            self.states.append(self._layer(f"encoder.layer.{number}", self.states[-1]))

    def by_row(self, state: Tensor) -> Tensor:
        """Rows by tokens by dimensions."""
        return self._rows_of(state, self._heads * self._width)

    def attention(self) -> Tensor:
        """For each row, and each head of each layer, the share that each token gives to each other."""
        return self._apply("Concat", *self._shares, axis=1)

    def task_layer(self, name: str, x: Tensor) -> Tensor:
        """A linear layer of the task that the model was trained for. It is small, so it is not rounded."""
        matrix, bias = (self._weights.task_tensor(f"{name}.{part}") for part in ("weight", "bias"))
        return self._apply("Add", self._apply("MatMul", x, matrix.T), bias)

    def _rows_of(self, x: Tensor, *token_shape: int) -> Tensor:
        return self._apply("Reshape", x, self._apply("Concat", [-1], self._length, token_shape, axis=0))

    def _embed(self) -> Tensor:
        apply, weights = self._apply, self._weights
        table = weights["embeddings.word_embeddings.weight"]
        scale = np.maximum(np.maximum(table.max(axis=1), -table.min(axis=1)), 1e-9)[:, None] / 127
        table /= scale
        stored = np.rint(table, out=table).astype(np.int8)
        del table
        x = apply(
            "Mul", self.graph.cast(apply("Gather", stored, self._ids), np.float32), apply("Gather", scale, self._ids)
        )
        if not weights.is_relative:
            table = weights["embeddings.position_embeddings.weight"][weights.first_position :]
            if (kinds := "embeddings.token_type_embeddings.weight") in weights:
                table = table + weights[kinds][0]
            placed = apply("Add", self.by_row(x), apply("Slice", table, [0], self._length))
            x = apply("Flatten", placed, axis=2)
        return self._norm("embeddings", x)

    def _layer(self, name: str, x: Tensor) -> Tensor:
        apply = self._apply
        mixed = self._attend(f"{name}.attention.self", x)
        x = self._norm(
            f"{name}.attention.output", apply("Add", x, self._linear(mixed, f"{name}.attention.output.dense"))
        )
        wide = apply("Gelu", self._linear(x, f"{name}.intermediate.dense"))
        return self._norm(f"{name}.output", apply("Add", x, self._after_gelu(wide, f"{name}.output.dense")))

    def _attend(self, name: str, x: Tensor) -> Tensor:
        apply = self._apply
        together = self._linear(x, f"{name}.query", f"{name}.key", f"{name}.value")
        by_head = apply("Transpose", self._rows_of(together, 3, self._heads, self._width), perm=[2, 0, 3, 1, 4])
        query, key, value = (apply("Gather", by_head, part) for part in range(3))
        scores = apply("MatMul", query, apply("Transpose", key, perm=[0, 1, 3, 2]))
        if self._weights.is_relative:
            from_key = apply("Transpose", self._by_distance(key, f"{name}.query", 1), perm=[0, 1, 3, 2])
            scores = apply("Sum", scores, self._by_distance(query, f"{name}.key", -1), from_key)
        terms = 3 if self._weights.is_relative else 1
        shares = apply("Softmax", apply("Mul", scores, (terms * self._width) ** -0.5))
        self._shares.append(shares)
        return apply("Flatten", apply("Transpose", apply("MatMul", shares, value), perm=[0, 2, 1, 3]), axis=2)

    def _by_distance(self, tokens: Tensor, projection: str, sign: int) -> Tensor:
        """DeBERTa's score of each token for its distance to each other.

        T tokens have 2T distances. Reading those scores as rows that are one shorter shifts each row into its place.
        """
        apply, size = self._apply, self._length
        table = self._weights.distance_vectors(MAX_TOKENS)[::sign] @ self._weights[f"{projection}.weight"].T
        table = (table + self._weights[f"{projection}.bias"]).reshape(-1, self._heads, self._width).transpose(1, 2, 0)
        present = apply("Slice", table, apply("Sub", [MAX_TOKENS], size), apply("Add", [MAX_TOKENS], size), [2])
        flat = apply("Reshape", apply("MatMul", tokens, present), [0, 0, -1])
        shape = apply("Concat", [0, 0], size, [-1], axis=0)
        shifted = apply("Reshape", apply("Slice", flat, size, [2**31], [2]), shape)
        return apply("Slice", shifted, [0], size, [3])

    def _norm(self, name: str, x: Tensor) -> Tensor:
        scale, shift = (self._weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        normal = self._apply("LayerNormalization", x, scale, shift, epsilon=self._weights.config["layer_norm_eps"])
        self.norms[normal] = name
        return normal

    def _linear(self, x: Tensor, *names: str) -> Tensor:
        """Each token gets its own scale, so that one with large values costs the others no precision."""
        apply = self._apply
        matrix, bias = (
            np.concatenate([self._weights[f"{name}.{part}"] for name in names]) for part in ("weight", "bias")
        )
        if (damper := self._dampers.get(self.norms.get(x, ""))) is not None:
            x, matrix = apply("Mul", x, 1 / damper), matrix * damper
        largest = apply("Max", apply("ReduceMax", apply("Abs", x), axes=[1]), 1e-6)
        levels = apply("QuantizeLinear", apply("Div", x, largest), 1 / 127, np.uint8(128))
        stored, scale = _seven_bit(matrix)
        product = apply("MatMulIntegerToFloat", levels, stored, 1 / 127, scale, np.uint8(128))
        return apply("Add", apply("Mul", product, largest), bias)

    def _after_gelu(self, x: Tensor, name: str) -> Tensor:
        """These values are hardly ever negative, so shifting them gains a bit."""
        apply = self._apply
        stored, scale = _seven_bit(self._weights[f"{name}.weight"])
        shifted = apply("Sub", x, _LEAST_GELU)
        step = apply("Div", apply("ReduceMax", shifted, axes=[1]), 255.0)
        levels = apply("QuantizeLinear", shifted, apply("Reshape", step, [-1]), axis=0)
        product = apply("MatMulIntegerToFloat", levels, stored, 1.0, scale)
        bias = self._weights[f"{name}.bias"] + _LEAST_GELU * stored.sum(axis=0) * scale
        return apply("Add", apply("Mul", product, step), bias)


def _seven_bit(matrix: Floats) -> tuple[Any, Floats]:
    """Inputs by outputs, and a scale for each output."""
    scale = np.maximum(abs(matrix).max(axis=1), 1e-9) / _WEIGHT_LEVELS
    return np.rint(matrix.T / scale).astype(np.int8), scale
