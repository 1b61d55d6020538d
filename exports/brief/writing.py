"""An outline through the template of its format."""

import re
from functools import cache
from pathlib import Path
from typing import IO

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template
from markupsafe import Markup

from ..wording import one_line
from .outline import Outline

# Markdown, HTML and entities; dollar signs, a pair of which some readers take for mathematics; a bare address.
_MARKUP = re.compile(r"[\\`*_\[\]<>|~#$]|&(?=#?\w+;)|:(?=//)|(?<=\bwww)\.")


def write_brief(outline: Outline, format: str, out: IO[bytes]) -> None:
    """`format` is `markdown` or `html`."""
    parts = _template(format).stream(brief=outline)
    parts.enable_buffering(500)
    parts.dump(out, "utf-8", "replace")


@cache
def _template(format: str) -> Template:
    """Every value is escaped, so a template cannot forget to."""
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        finalize=_as_html if format == "html" else _as_markdown,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    return environment.get_template(f"{format}.jinja")


def _as_html(value: object) -> str:
    return value if isinstance(value, Markup) else _plain(value)


def _as_markdown(value: object) -> Markup:
    return value if isinstance(value, Markup) else Markup(_MARKUP.sub(r"\\\g<0>", _plain(value)))


def _plain(value: object) -> str:
    return f"{value:,}" if isinstance(value, int) else one_line(str(value), 10_000)
