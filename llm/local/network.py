"""Running a converted encoder."""

import threading
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from ...schemas.local import Floats
from .openvino_graph import FILE
from .runtime import ov

_BATCH_TOKENS = 1024

busy = threading.Lock()
"""One computation at a time uses every core; two at once would only evict each other's caches."""


class Network:
    """Thread-safe."""

    def __init__(self, folder: Path) -> None:
        # Some processors default to 16-bit floats, in which T5 overflows.
        settings = {"INFERENCE_PRECISION_HINT": "f32", "ENABLE_CPU_PINNING": False}
        self._request = ov.Core().compile_model(folder / FILE, "CPU", settings).create_infer_request()

    def run(self, rows: Sequence[Sequence[int]]) -> Iterator[tuple[int, list[Floats]]]:
        """Each row's index and outputs, shortest row first, so that a batch holds little padding."""
        waiting = sorted(range(len(rows)), key=lambda index: -len(rows[index]))
        while waiting:
            batch = [waiting.pop()]
            while waiting and (len(batch) + 1) * len(rows[waiting[-1]]) <= _BATCH_TOKENS:
                if len(rows[waiting[-1]]) > len(rows[batch[0]]) * 1.2 + 2:
                    break
                batch.append(waiting.pop())
            ids = np.zeros((len(batch), len(rows[batch[-1]])), np.int32)
            mask = np.zeros(ids.shape, np.float32)
            for place, index in enumerate(batch):
                ids[place, : len(rows[index])] = rows[index]
                mask[place, : len(rows[index])] = 1
            with busy:
                outputs = self._request.infer([ids, mask]).to_tuple()
            for place, index in enumerate(batch):
                yield index, [output[place] for output in outputs]
