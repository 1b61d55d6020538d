"""Which models the local runtime uses, and where they are kept. Light enough for any command to import."""

import re
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_cache_path

from ...schemas.value import digest

DEFAULT_MODEL = "local"
"""The local model's name when the user names no chat model."""
CHAT_MODEL = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
"""Fetched only for what needs free text: a baseline, or the user's own retrieval template."""

_PINNED = {
    CHAT_MODEL: ("31b70e2e869a7173562077fd711b654946d38674", 3425),
    "HuggingFaceTB/SmolLM2-360M-Instruct": ("a10cc1512eabd3dde888204e902eca88bddb4951", 726),
    "HuggingFaceTB/SmolLM2-135M-Instruct": ("12fd25f77366fa6b3b4b768ec3050bf629380bac", 271),
    "sentence-transformers/all-MiniLM-L6-v2": ("1110a243fdf4706b3f48f1d95db1a4f5529b4d41", 91),
    "google/flan-t5-base": ("7bcac572ce56db69c1ea7c8af255c5d7c9672fc2", 993),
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


EMBEDDER = HubModel("sentence-transformers/all-MiniLM-L6-v2", "picks sentences to read")
ENTAILER = HubModel("MoritzLaurer/deberta-v3-base-zeroshot-v2.0", "compares sentences with definitions")
SCORER = HubModel("google/flan-t5-base", "checks triggers, flags and choices")
READER = HubModel(
    "deepset/tinyroberta-squad2", "finds arguments", ("config.json", "vocab.json", "merges.txt"), format=2
)


def is_chosen(name: str | None) -> bool:
    """Whether a local model's name is that of a chat model, as `--local-model` gives."""
    return name not in (None, "", DEFAULT_MODEL)


def writer(name: str | None) -> HubModel:
    """The chat model, which is the one that `--local-model` names."""
    chat_model = name if name and is_chosen(name) else CHAT_MODEL
    return HubModel(chat_model, "writes examples", ("config.json", "tokenizer.json", "tokenizer_config.json"))


def sources(name: str | None) -> tuple[HubModel, ...]:
    """Every network behind the local model of this name, each with its `name`, `revision` and `purpose`."""
    always = (EMBEDDER, ENTAILER, SCORER, READER)
    return (writer(name), *always) if is_chosen(name) else always
