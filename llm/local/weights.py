"""Tensors from safetensors files. The `safetensors` package cannot give bfloat16 to numpy."""

import json
from pathlib import Path

import numpy as np

from ...schemas.local import Floats

_STORED_AS = {"F32": "<f4", "F16": "<f2", "BF16": "<u2"}


class Weights:
    """Reads one tensor at a time, so that converting a model takes little memory."""

    def __init__(self, folder: Path) -> None:
        self._places: dict[str, tuple[Path, int, str, list[int]]] = {}
        for path in sorted(folder.glob("*.safetensors")):
            with path.open("rb") as file:
                length = int.from_bytes(file.read(8), "little")
                if length > path.stat().st_size:
                    raise ValueError(f"{path.name} is damaged")
                header = json.loads(file.read(length))
            header.pop("__metadata__", None)
            for name, entry in header.items():
                self._places[name] = (path, 8 + length + entry["data_offsets"][0], entry["dtype"], entry["shape"])
        if not self._places:
            raise ValueError("it has no safetensors file")

    def __contains__(self, name: str) -> bool:
        return name in self._places

    def __getitem__(self, name: str) -> Floats:
        path, offset, kind, shape = self._places[name]
        if kind not in _STORED_AS:
            raise ValueError(f"its weights are stored as {kind}")
        values = np.fromfile(path, _STORED_AS[kind], int(np.prod(shape)), offset=offset).reshape(shape)
        if kind == "BF16":
            return (values.astype(np.uint32) << 16).view(np.float32)
        return values.astype(np.float32, copy=False)
