"""Fetching a model and converting it, once."""

import json
import shutil
import sys
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock

from ...schemas.errors import ConfigurationError
from .catalog import HubModel

Converter = Callable[[Path, Path], None]
"""Reads a model's published files from the first folder, and writes what runs into the second."""

_WEIGHTS = "model.safetensors"
_INDEX = "model.safetensors.index.json"


def ensure(source: HubModel, convert: Converter) -> Path:
    """The folder of the converted model. If it exists, nothing is requested."""
    target = source.converted
    if target.is_dir():
        return target
    partial = target.with_name(f"{target.name}.partial")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(target.with_name(f"{target.name}.lock")):
            if not target.is_dir():
                published = source.folder or _download(source)
                shutil.rmtree(partial, ignore_errors=True)
                partial.mkdir()
                print(f"Converting {source.name} for this machine, once.", file=sys.stderr)
                _convert(source, convert, published, partial)
                partial.rename(target)
    except OSError as error:
        raise ConfigurationError(
            f"Cannot keep the model {source.name} in {target.parent}: {error}. "
            "Make room there, or set XDG_CACHE_HOME to a folder that can be written."
        ) from error
    return target


def _convert(source: HubModel, convert: Converter, published: Path, partial: Path) -> None:
    try:
        for name in source.files:
            if not (published / name).is_file():
                raise ValueError(f"it has no {name}")
            shutil.copyfile(published / name, partial / name)
        convert(published, partial)
    except (KeyError, ValueError) as error:
        shutil.rmtree(partial)
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise ConfigurationError(f"Cannot use the model {source.name}: {cause}") from error


def _download(source: HubModel) -> Path:
    from huggingface_hub import constants, errors, hf_hub_download

    # Otherwise the hub's client describes this machine's software in every request.
    constants.HF_HUB_DISABLE_TELEMETRY = True

    def fetch(name: str) -> Path:
        return Path(hf_hub_download(source.name, name, revision=source.revision))

    size = f"{source.megabytes:,} MB" if source.megabytes else "size below"
    print(f"Downloading {source.name} ({size}), which {source.purpose}, to {constants.HF_HUB_CACHE}.", file=sys.stderr)
    try:
        for name in source.files:
            fetch(name)
        try:
            return fetch(_WEIGHTS).parent
        except errors.RemoteEntryNotFoundError:
            index = fetch(_INDEX)
            for name in sorted(set(json.loads(index.read_bytes())["weight_map"].values())):
                fetch(name)
            return index.parent
    except Exception as error:  # the client raises its own, its HTTP library's and the system's errors
        cause = next(iter(str(error).strip().splitlines()), type(error).__name__)
        raise ConfigurationError(
            f"Cannot download the model {source.name}, and no folder has that name: {cause} "
            "Check the name, the connection and the free disk space, then run the command again. "
            f"Without a connection, copy {source.converted.parent} from a machine that has run Eventwire, "
            "or use a model server with --model and --base-url."
        ) from error
