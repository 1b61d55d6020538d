"""`eventwire.toml` as editors save it and people paste it. No message quotes a value: it may hold a password."""

import re
import tomllib
from pathlib import Path
from typing import Any

from ..schemas.errors import ConfigurationError
from ..text.decoding import decode

MAX_BYTES = 1024 * 1024

_FENCE = re.compile(r"^```\w*[ \t]*$", re.MULTILINE)
_CONTROL = re.compile("[\x00-\x1f]")
_BACKSLASH = "a backslash between double quotes begins an escape; put a Windows path in single quotes"
_HINTS = {
    r"=\s*\[?\s*[“”„‘’]": 'write straight quotes ("), not curly ones',
    r'"[^"]*\\': _BACKSLASH,
    r"^\s*;": "a comment begins with #",
    r"^\s*[\w-]+\s*:|^\s*(?:--|export )": "write it as name = value",
    r"=\s*(?:True|False|TRUE|FALSE|yes|no|on|off)\s*(?:#|$)": "write true or false",
    r"=\s*\d+,\d": "write a number with a decimal point and no separators",
    r"=\s*(?:#|$)": "give a value, or remove the line",
    r"""=\s*\[?\s*[^\s"'\[\d]""": "put text in quotes",
}


def read_toml(path: Path) -> dict[str, Any]:
    """The file's values by setting name. An empty string is left out, as an empty variable is."""
    text = _FENCE.sub("", re.sub("\r+\n|\r", "\n", _text(path))).replace("\xa0", " ").rstrip("\x1a")
    try:
        table = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise ConfigurationError(_explained(path, text, str(error))) from None
    values: dict[str, Any] = {}
    for key, value in _unwrapped(table).items():
        name = key.lower().replace("-", "_")
        if isinstance(value, dict) and name != "extra_body":
            raise ConfigurationError(f"{path}: [{key}] is a section, and settings have none; remove its heading")
        if name in values:
            raise ConfigurationError(f"{path}: {name} is set twice; remove one")
        items = value if isinstance(value, list) else [value]
        if name != "extra_body" and any(isinstance(item, str) and _CONTROL.search(item) for item in items):
            raise ConfigurationError(f"{path}: {key} holds a tab or a line end: {_BACKSLASH}")
        values[name] = value
    return {name: value for name, value in values.items() if value != ""}


def _text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise ConfigurationError(f"{path}: it cannot be opened ({error.strerror})") from None
    if len(data) > MAX_BYTES:
        raise ConfigurationError(f"{path}: it is larger than the limit of {MAX_BYTES:,} bytes")
    return decode(data)


def _unwrapped(table: dict[str, Any]) -> dict[str, Any]:
    """Other tools' habits put the settings under [eventwire] or [tool.eventwire]."""
    for heading in ("tool", "eventwire"):
        if list(table) == [heading] and isinstance(table[heading], dict):
            table = table[heading]
    return table


def _explained(path: Path, text: str, error: str) -> str:
    place = re.search(r" \(at (?:line (\d+), column \d+|end of document)\)$", error)
    if not place:
        return f"{path}: not valid TOML ({error})"
    lines = text.split("\n")
    number = int(place[1] or len(text.rstrip().split("\n")))
    cause = error[: place.start()].lower()
    hints = (hint for pattern, hint in _HINTS.items() if re.search(pattern, lines[number - 1][:1000]))
    hint = "this setting is already set above" if "overwrite" in cause else next(hints, "write it as name = value")
    return f"{path}, line {number}: not valid TOML ({cause}); {hint}"
