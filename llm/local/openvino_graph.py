"""The layers that the encoders share, built from OpenVINO operations so that no torch is needed."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from ...schemas.local import Floats
from .runtime import ops, ov
from .weights import Weights

Node = Any
FILE = "network.xml"


def constant(value: object) -> Node:
    return ops.constant(np.asarray(value, np.float32))


class Graph:
    """A network under construction. Its inputs are token `ids` and a `mask` that is 0 over padding."""

    def __init__(self, published: Path) -> None:
        self.config = json.loads((published / "config.json").read_bytes())
        self.weights = Weights(published)
        self.ids = ops.parameter([-1, -1], np.int32, name="ids")
        self.mask = ops.parameter([-1, -1], np.float32, name="mask")
        self.padding = ops.unsqueeze(ops.multiply(ops.subtract(self.mask, constant(1)), constant(1e9)), [1, 2])
        ones = ops.convert(self.mask, np.int32)
        self.positions = ops.cumsum(ops.maximum(ones, np.int32(1)), np.int32(1), exclusive=True)
        self.attention: list[Node] = []
        """For each layer so far and each of its heads, the share that each token gives to each other."""

    def lookup(self, name: str, ids: Node) -> Node:
        return ops.gather(_eight_bit(self.weights[f"{name}.weight"]), ids, 0)

    def linear(self, name: str, x: Node) -> Node:
        y = ops.matmul(x, _eight_bit(self.weights[f"{name}.weight"]), False, True)
        return ops.add(y, constant(self.weights[f"{name}.bias"])) if f"{name}.bias" in self.weights else y

    def split(self, x: Node, heads: int, width: int) -> Node:
        return ops.transpose(ops.reshape(x, [0, 0, heads, width], True), [0, 2, 1, 3])

    def attend(self, query: Node, key: Node, value: Node, heads: int, width: int, bias: Node, scale: float) -> Node:
        query, key, value = (self.split(x, heads, width) for x in (query, key, value))
        shares = ops.softmax(ops.add(ops.multiply(ops.matmul(query, key, False, True), constant(scale)), bias), 3)
        self.attention.append(shares)
        mixed = ops.matmul(shares, value, False, False)
        return ops.reshape(ops.transpose(mixed, [0, 2, 1, 3]), [0, 0, heads * width], True)

    def save(self, outputs: list[Node], folder: Path) -> None:
        ov.save_model(ov.Model(outputs, [self.ids, self.mask]), folder / FILE, compress_to_fp16=False)


def _eight_bit(matrix: Floats) -> Node:
    """Rows as bytes with a scale and a zero point: the form that OpenVINO multiplies in integers."""
    low = np.minimum(matrix.min(axis=1, keepdims=True), 0)
    scale = np.maximum((np.maximum(matrix.max(axis=1, keepdims=True), 0) - low) / 255, 1e-12)
    zero = np.rint(-low / scale)
    stored = np.clip(np.rint(matrix / scale) + zero, 0, 255)
    stored, zero = (ops.convert(ops.constant(part.astype(np.uint8)), np.float32) for part in (stored, zero))
    return ops.multiply(ops.subtract(stored, zero), constant(scale))
