"""Schemas from built-in names, files, text, data and classes. No schema file is ever imported or run."""

import os
import re
import textwrap
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, Literal

from ..text.decoding import decode
from .ontology import Schema
from .reading.assembly import assemble
from .reading.classes import read_classes
from .reading.data import read_data
from .reading.limits import MAX_BYTES
from .reading.messages import error_at, quoted
from .reading.modules import Files, Module
from .reading.nodes import from_data, from_json, from_yaml
from .reading.python import read_python

Language = Literal["python", "yaml", "json"]
SchemaSource = str | os.PathLike[str] | Schema | type | Sequence[type] | Mapping[str, Any]

_BUILTIN = Path(__file__).parent / "builtin"
_LANGUAGES: dict[str, Language] = {".py": "python", ".yaml": "yaml", ".yml": "yaml", ".json": "json"}
_PYTHON = re.compile(
    r"^(?:@\w|import \w|from [\w.]+ import |class \w+[ \t]*(?:\(|$|#|:(?!\s+(?:description: (?!str\b)|roles:))))",
    re.MULTILINE,
)
"""At the margin, and even without the colon. In YAML, `class members:` may be a role and `class action:` a type."""
_FENCE = re.compile(r"^```\w*[ \t]*$", re.MULTILINE)


def builtin_names() -> list[str]:
    return sorted(path.stem for path in _BUILTIN.glob("*.yaml"))


def load_schema(source: SchemaSource) -> Schema:
    """Raises `SchemaError`, with file, line and cause. A built-in name wins over a file of that name."""
    if isinstance(source, Schema):
        return source
    if isinstance(source, str) and source.lower() in builtin_names():
        return _builtin(source.lower())
    if isinstance(source, str | os.PathLike):
        return _file(Path(os.path.expanduser(source)))
    if isinstance(source, Mapping):
        return schema_from_data(source)
    return assemble(read_classes(source if isinstance(source, Sequence) else [source]))


def parse_schema(text: str, language: Language | None = None, name: str = "schema") -> Schema:
    """A schema from its source. `name` stands for the file in errors; without a language, the text decides.

    Its imports are not followed, since the text may be a visitor's.
    """
    return _parse(_tidied(text, name), language, name, None)


def _parse(text: str, language: Language | None, name: str, files: Files | None) -> Schema:
    stem = Path(name).stem
    if language != "python" and (language or not _PYTHON.search(textwrap.dedent(text))):
        return assemble(read_data((from_json if language == "json" else from_yaml)(text, name), stem))
    try:
        module = files.module(Path(name), text) if files else Module(text, name)
        return assemble(read_python(module, stem))
    except (RecursionError, MemoryError):
        raise error_at(name, "an expression is nested too deeply for Python's parser; simplify it") from None


def _tidied(text: str, name: str) -> str:
    if len(text) > MAX_BYTES:
        raise error_at(name, f"it is larger than {MAX_BYTES:,} bytes, the limit for a schema")
    text = text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    # Text pasted from a web page or a chat. The fence's line stays, so that line numbers do.
    text = _FENCE.sub("", text).replace("\xa0", " ")
    if "\x00" in text:
        raise error_at(name, "this is not a text file; a schema is Python, YAML or JSON")
    return text


def schema_from_data(data: Mapping[str, Any], name: str = "schema") -> Schema:
    """A schema from what its YAML or JSON would hold. `Schema.model_dump()` is such data."""
    return assemble(read_data(from_data(data, name), name))


@cache
def _builtin(name: str) -> Schema:
    return _file(_BUILTIN / f"{name}.yaml")


def _file(path: Path) -> Schema:
    return _parse(_text(path), _LANGUAGES.get(path.suffix.lower()), str(path), Files(_text))


def _text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_BYTES + 1)
    except (OSError, ValueError) as error:
        cause = "no such file" if isinstance(error, FileNotFoundError) else getattr(error, "strerror", error)
        advice = f"name a Python or YAML file, or a built-in schema ({', '.join(builtin_names())})"
        raise error_at(f"schema {quoted(path.name) if len(str(path)) > 500 else path}", f"{cause}; {advice}") from None
    if len(raw) > MAX_BYTES:
        raise error_at(str(path), f"it is larger than {MAX_BYTES:,} bytes, the limit for a schema")
    return _tidied(decode(raw), str(path))
