"""A student's weights as safetensors: large matrices in 8 bits with a scale for each row, the rest as they are."""

import numpy as np
from safetensors.numpy import load, save

from ...schemas.local import Floats
from .heads import Tensors

_SCALE = ":scale"
_LARGE = 4096


def pack(tensors: Tensors) -> bytes:
    stored = {}
    for name, tensor in tensors.items():
        if tensor.ndim == 2 and tensor.size >= _LARGE:
            stored[name + _SCALE] = scale = np.maximum(abs(tensor).max(axis=1, keepdims=True), 1e-9) / 127
            tensor = np.rint(tensor / scale).astype(np.int8)
        stored[name] = np.ascontiguousarray(tensor)
    return save(stored)


def unpack(packed: bytes) -> dict[str, Floats]:
    stored = load(packed)
    return {
        name: (tensor * stored.get(name + _SCALE, 1)).astype(np.float32)
        for name, tensor in stored.items()
        if not name.endswith(_SCALE)
    }
