"""A model that is fetched and loaded when it is first needed."""

import threading
from collections.abc import Callable
from pathlib import Path
from typing import Generic, TypeVar

from .catalog import HubModel
from .download import Converter, ensure

Loaded = TypeVar("Loaded")


class Part(Generic[Loaded]):
    """Thread-safe."""

    def __init__(self, source: HubModel, convert: Converter, load: Callable[[Path], Loaded]) -> None:
        self.name = source.name
        self._source = source
        self._convert = convert
        self._load = load
        self._loaded: Loaded | None = None
        self._lock = threading.Lock()

    def prepare(self) -> Path:
        return ensure(self._source, self._convert)

    def get(self) -> Loaded:
        with self._lock:
            if self._loaded is None:
                self._loaded = self._load(self.prepare())
            return self._loaded
