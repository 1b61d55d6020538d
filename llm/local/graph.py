"""Building and running ONNX graphs. Import ONNX Runtime from here only, so that it reports nothing."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np

from ...schemas.errors import ConfigurationError
from ..cores import usable_cores

# onnxruntime 1.32 sends usage events and writes a device id, unless this is set when it is imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

try:
    import onnxruntime
    from onnx import helper, numpy_helper
except ImportError as error:
    raise ConfigurationError(
        f"the local models need ONNX Runtime, which cannot be loaded here ({error}). Install it with "
        "`pip install onnx onnxruntime`, or name a model server with --model and --base-url."
    ) from None

onnxruntime.disable_telemetry_events()

Tensor = str
"""The name of a value in a graph."""
Session = Any

cores = ThreadPoolExecutor(min(8, usable_cores()), "eventwire-network")
"""Where the large networks run, so that all of the process's steps together use each core once."""

_MICROSOFT = ("BiasGelu", "Gelu", "MatMulIntegerToFloat")


class Graph:
    def __init__(self) -> None:
        versions = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        self._model = helper.make_model(
            helper.make_graph([], "eventwire", [], []), opset_imports=versions, ir_version=9
        )
        self._graph = self._model.graph

    def input(self, name: str, kind: type, rank: int | None) -> Tensor:
        """Without a rank, it takes any."""
        element = helper.np_dtype_to_tensor_dtype(np.dtype(kind))
        shape = None if rank is None else [None] * rank
        self._graph.input.append(helper.make_tensor_value_info(name, element, shape))
        return name

    def constant(self, value: Any) -> Tensor:
        """Python's floats become 32 bits wide, and its integers 64."""
        array = np.asarray(value)
        name = f"constant{len(self._graph.initializer)}"
        narrowed = array.astype(np.float32) if array.dtype == np.float64 else array
        self._graph.initializer.append(numpy_helper.from_array(narrowed, name))
        return name

    def apply(self, operator: str, *inputs: Any, **attributes: Any) -> Tensor:
        """An input that is no tensor is made a constant."""
        names = [given if isinstance(given, str) else self.constant(given) for given in inputs]
        name = f"{operator}{len(self._graph.node)}"
        domain = "com.microsoft" if operator in _MICROSOFT else ""
        self._graph.node.append(helper.make_node(operator, names, [name], domain=domain, **attributes))
        return name

    def cast(self, tensor: Tensor, kind: type) -> Tensor:
        return self.apply("Cast", tensor, to=helper.np_dtype_to_tensor_dtype(np.dtype(kind)))

    def mean(self, tensors: Sequence[Tensor]) -> Tensor:
        return self.apply("Mean", *tensors)

    def serialized(self, outputs: Sequence[Tensor]) -> bytes:
        self._graph.output.extend(map(helper.make_empty_tensor_value_info, outputs))
        return bytes(self._model.SerializeToString())


def open_session(model: bytes | Path) -> Session:
    """Thread-safe. A run takes one core: several runs side by side lose less to waiting than one that is split."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 4  # its errors are raised as well
    options.enable_mem_pattern = False  # it would keep a plan for every length of input
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
