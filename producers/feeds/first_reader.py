"""An entry's text as version 1 of the reader gave it, faults and all. It is only ever hashed, never stored or shown.

Stores remember entries by the digest of that text. Without it, every entry that the present reader reads better would
seem edited, and be extracted and paid for again. So its results must never change.
"""

import re

from ...text.markup import parse_into, without_markup
from ...text.rendering import CELLS, LINES, PARAGRAPHS, UNSEEN

_CONTROLS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufeff\ufffe\uffff]")


def first_reading(markup: str) -> str:
    text = without_markup(markup, lambda tags: parse_into(_Page(), _CONTROLS.sub("", tags)))
    lines = (" ".join(line.split()) for line in _CONTROLS.sub("", text).splitlines())
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()


class _Page:
    def __init__(self) -> None:
        self._parts: list[str] = []
        self._breaks = self._hidden = self._preformatted = 0

    def start(self, tag: str, attributes: object) -> None:
        if tag == "br":
            self._breaks = min(2, self._breaks + 1)
        self._edge(tag, 1)

    def end(self, tag: str) -> None:
        self._edge(tag, -1)

    def _edge(self, tag: str, step: int) -> None:
        self._hidden += step * (tag in UNSEEN or tag == "title")
        self._preformatted += step * (tag == "pre")
        self._breaks = max(self._breaks, 2 if tag in PARAGRAPHS else int(tag in LINES))
        if tag in CELLS or tag == "img":
            self._parts.append(" ")

    def data(self, text: str) -> None:
        if self._hidden or (self._breaks and text.isspace()):
            return
        if not self._preformatted:
            # Blog software leaves blank lines between paragraphs that have no tags.
            text = "\n\n".join(part.replace("\n", " ") for part in re.split(r"(?<=\S)\n\n(?=\S)", text))
        self._parts += ["\n" * self._breaks, text]
        self._breaks = 0

    def close(self) -> str:
        return "".join(self._parts)
