"""Writes docs/settings.md from the settings' own definitions. A test fails when the page has drifted."""

import dataclasses
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from eventwire.settings.all import Settings

PAGE = Path(__file__).resolve().parents[1] / "docs/settings.md"

OPENING = """# Settings

Each setting is a flag (`--base-url`), a variable (`EVENTWIRE_BASE_URL`) and a key in `eventwire.toml` (`base_url`),
in that order of precedence. The file is read from the current folder, or from the path in `EVENTWIRE_CONFIG`. A
repeatable setting is a list in the file, and separated by commas in a variable.

```toml
schema = "casie"
model = "llama3.1"
base_url = "http://localhost:11434/v1"
allow_host = ["feeds.internal"]
```

The default store is `eventwire.db` in your data folder (`~/.local/share/eventwire` on Linux). Changing a setting under
What to extract or Method, or a model's name, makes a document new work; changing any other does not.

<!-- Written by docs/settings_page.py. -->"""


def page() -> str:
    lines = [OPENING]
    for group in Settings.__bases__:
        lines += ["", f"## {group.__doc__}", "", "| Setting | Default | Meaning |", "|---|---|---|"]
        for field in dataclasses.fields(group):
            meaning = " ".join([field.metadata["help"], *_values(field)]).replace("|", "\\|")
            lines.append(f"| `{field.name}` | {_default(field.default)} | {meaning} |")
    return "\n".join(lines) + "\n"


def _default(value: object) -> str:
    return "" if value in (None, ()) else f"`{str(value).lower() if isinstance(value, bool) else value}`"


def _values(field: dataclasses.Field[Any]) -> list[str]:
    limits = field.metadata["limits"]
    if "le" in limits:
        return [f"From {limits['ge']:,} to {limits['le']:,}."]
    kinds = [kind for kind in (field.type, *get_args(field.type)) if get_origin(kind) is Literal]
    return [f"One of {', '.join(f'`{choice}`' for choice in get_args(kind))}." for kind in kinds]


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
