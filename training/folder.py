"""Writing a student's folder."""

import tempfile
from pathlib import Path

from ..schemas.errors import ConfigurationError
from ..schemas.student import CARD, WEIGHTS, Student


def check_folder(folder: Path) -> None:
    """Training takes minutes, so a folder that cannot take the student is refused first."""
    try:
        if folder.exists() and not (folder / CARD).exists() and any(not _is_ours(path) for path in folder.iterdir()):
            raise ConfigurationError(f"-o {folder}: it holds other files; name a new folder, or an earlier student's")
        nearest = next(path for path in (folder, *folder.resolve().parents) if path.exists())
        tempfile.TemporaryFile(dir=nearest).close()
    except OSError as error:
        raise ConfigurationError(f"-o {folder}: {error.strerror}") from None


def write_student(student: Student, folder: Path) -> None:
    """An earlier student there stays whole until both files are written."""
    files = {WEIGHTS: student.weights, CARD: student.card.model_dump_json(indent=1, exclude_defaults=True).encode()}
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, content in files.items():
            (folder / f"{name}.partial").write_bytes(content)
        for name in files:
            (folder / f"{name}.partial").replace(folder / name)
    except OSError as error:
        raise ConfigurationError(f"-o {folder}: {error.strerror}") from None


def _is_ours(path: Path) -> bool:
    return path.name.removesuffix(".partial") in (CARD, WEIGHTS) or path.name.startswith(".")
