"""Which models the local runtime uses, and where they are kept. Light enough for any command to import."""

import re
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_cache_path

from ...schemas.value import digest

DEFAULT_MODEL = "HuggingFaceTB/SmolLM2-1.7B-Instruct"

_FORMAT = 1
"""Raise it when a converter's output changes, so that old conversions are not read."""

_MEGABYTES = {
    DEFAULT_MODEL: 3425,
    "HuggingFaceTB/SmolLM2-360M-Instruct": 726,
    "HuggingFaceTB/SmolLM2-135M-Instruct": 271,
    "sentence-transformers/all-MiniLM-L6-v2": 91,
    "google/flan-t5-base": 993,
    "deepset/tinyroberta-squad2": 328,
}


@dataclass(frozen=True, slots=True)
class Source:
    """A model's name on the Hugging Face hub, or a folder with the same files."""

    name: str
    purpose: str
    files: tuple[str, ...] = ("config.json", "tokenizer.json")
    """What it needs beside its weights."""

    @property
    def folder(self) -> Path | None:
        path = Path(self.name).expanduser()
        return path.resolve() if path.is_dir() else None

    @property
    def megabytes(self) -> int | None:
        return _MEGABYTES.get(self.name)

    @property
    def converted(self) -> Path:
        """The folder that holds it ready to run. It appears whole or not at all."""
        identity: list[object] = [self.name]
        if folder := self.folder:
            weights = sorted(folder.glob("*.safetensors"))
            identity = [str(folder), *((path.name, path.stat().st_mtime_ns) for path in weights)]
        label = re.sub(r"[^A-Za-z0-9.-]", "-", Path(self.name).name)[:60]
        return user_cache_path("eventwire", appauthor=False) / "models" / f"{label}-{digest(_FORMAT, *identity)[:8]}"


EMBEDDER = Source("sentence-transformers/all-MiniLM-L6-v2", "proposes triggers")
SCORER = Source("google/flan-t5-base", "scores and checks triggers")
READER = Source("deepset/tinyroberta-squad2", "finds arguments", ("config.json", "vocab.json", "merges.txt"))


def writer(name: str | None) -> Source:
    """The chat model, which is the one that `--local-model` names."""
    return Source(name or DEFAULT_MODEL, "writes examples", ("config.json", "tokenizer.json", "tokenizer_config.json"))
