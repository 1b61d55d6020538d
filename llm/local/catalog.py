"""Which models the local runtime uses, and where they are kept. Light enough for any command to import."""

import re
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_cache_path

from ...schemas.value import digest

DEFAULT_MODEL = "local"
"""What a snapshot calls the zero-shot networks."""

_PINNED = {
    "sentence-transformers/all-MiniLM-L6-v2": ("1110a243fdf4706b3f48f1d95db1a4f5529b4d41", 91),
    "deepset/tinyroberta-squad2": ("12b287c9df677e28b07f0a023850dba68c997dbf", 328),
    "MoritzLaurer/deberta-v3-base-zeroshot-v2.0": ("8e7e5af5983a0ddb1a5b45a38b129ab69e2258e8", 378),
}
"""The hub commit that was measured, and its megabytes. A commit that changes a model's files needs a new `format`."""


@dataclass(frozen=True, slots=True)
class HubModel:
    """A model's name on the Hugging Face hub, or a folder with the same files."""

    name: str
    purpose: str
    files: tuple[str, ...] = ("config.json", "tokenizer.json")
    """What it needs beside its weights."""
    format: int = 1
    """Raise it when the converter's output changes, so that old conversions are not read."""

    @property
    def folder(self) -> Path | None:
        path = Path(self.name).expanduser()
        return path.resolve() if path.is_dir() else None

    @property
    def revision(self) -> str | None:
        """The hub commit that is fetched. None for a folder, and for a name of the user's own, which gets `main`."""
        return _PINNED[self.name][0] if self.name in _PINNED else None

    @property
    def megabytes(self) -> int | None:
        return _PINNED[self.name][1] if self.name in _PINNED else None

    @property
    def converted(self) -> Path:
        """The folder that holds it ready to run. It appears whole or not at all."""
        identity: list[object] = [self.name]
        if folder := self.folder:
            weights = sorted(folder.glob("*.safetensors"))
            identity = [str(folder), *((path.name, path.stat().st_mtime_ns) for path in weights)]
        label = re.sub(r"[^A-Za-z0-9.-]", "-", Path(self.name).name)[:60]
        return (
            user_cache_path("eventwire", appauthor=False) / "models" / f"{label}-{digest(self.format, *identity)[:8]}"
        )


EMBEDDER = HubModel("sentence-transformers/all-MiniLM-L6-v2", "picks sentences to read", format=3)
ENTAILER = HubModel("MoritzLaurer/deberta-v3-base-zeroshot-v2.0", "compares sentences with definitions", format=3)
READER = HubModel(
    "deepset/tinyroberta-squad2", "finds arguments", ("config.json", "vocab.json", "merges.txt"), format=3
)
ZERO_SHOT = (EMBEDDER, ENTAILER, READER)
