"""Tags and text to the lines that a reader sees. What stood apart on the page stays apart."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

from .characters import mended
from .words import HAN

PARAGRAPHS = {
    "address", "article", "aside", "blockquote", "body", "center", "details", "dl", "fieldset", "figcaption", "figure",
    "footer", "form", "h1", "h2", "h3", "h4", "h5", "h6", "header", "hr", "main", "nav", "ol", "p", "pre", "section",
    "summary", "table", "ul",
}  # fmt: skip
LINES = {"br", "caption", "dd", "div", "dt", "li", "option", "tr"}
CELLS = {"td", "th"}
UNSEEN = {"audio", "canvas", "head", "iframe", "noscript", "script", "select", "style", "svg", "template", "video"}

DIVIDER = " | "
"""Between a row's cells, and between two numbers that a space would not keep apart: "12 300" is one number."""

_BLOCKS = PARAGRAPHS | LINES
_LEFT_OUT = UNSEEN | {"title", "rt", "rp"}  # the last two spell out a Japanese word's sound
_BOXES = {"a", "button", "data", "label", "time"}
_STRUCK = re.compile(r"line-through|(?<![\w-])(?:strike-?through|strike|strikeout|struck)(?![\w-])", re.I)
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden|font-size\s*:\s*0(?![.\d])", re.I)
_FOR_SCREEN_READERS = re.compile(r"\b(?:sr-only|visually-?hidden|screen-reader-text)\b", re.I)
_RAISED = re.compile(r"vertical-align\s*:\s*super|foot-?note|end-?note|noteref|\b(?:sup|superscript|fn-?ref)\b", re.I)
_NOTE_MARK = re.compile(r"[\[(]?(?:(?:note |nb )?\d{1,3}|[a-z]|[ivx]{1,4}|[*†‡§]{1,3})[\])]?", re.I)
_SUFFIX = re.compile(r"st|nd|rd|th|e|er|re|ère|ème|nde|[ºª°®™]|\.\d\d|,\d\d", re.I)
# A low number after 10 or 2 is more often a footnote's than a power.
_POWER = re.compile(
    r"(?:(?<![\w.,$€£])(?:10\^(?:[3-9]|[-−]?\d\d|[-−]\d)|2\^(?:8|\d{2,4}))|(?<![^\W\d])(?:[kcm]?m|ft)\^[23])$"
)
_POWERS = str.maketrans("0123456789-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻")
_UNSPACED = re.compile(f"[{HAN}]")
_BLANK_LINE = re.compile(r"(?<=\S)\n\n(?=\S)")


class _Seam(IntEnum):
    """What the markup has between two pieces of text on one line."""

    NONE = 0
    STYLE = 1
    """Only a change of style, as in `ran<i>som</i>`."""
    BOX = 2
    """The edge of something that a style sheet may well set apart, such as a link."""
    GAP = 3
    """Something that is not text, or that was left out."""
    CELL = 4


@dataclass(slots=True, eq=False)
class RenderedLine:
    text: str
    block: Any
    """The element that holds it, if it was rendered from a tree."""
    opens_paragraph: bool
    linked: int
    """How many of its characters are in links."""


def is_struck(tag: str, attributes: Mapping[str, str]) -> bool:
    """A block's class is not believed, since it may name the article's subject: a strike."""
    if tag in ("del", "s", "strike"):
        return True
    return "line-through" in _look(attributes) if tag in _BLOCKS else bool(_STRUCK.search(_look(attributes)))


def _look(attributes: Mapping[str, str]) -> str:
    return f"{attributes.get('class', '')} {attributes.get('style', '')}"


def rendered(root: Any, *, hide_blocks: bool = False) -> list[RenderedLine]:
    """The lines of a parsed element."""
    from lxml import etree

    renderer = Renderer(hide_blocks=hide_blocks)
    for event, element in etree.iterwalk(root, events=("start", "end")):
        if event == "start":
            renderer.start(element.tag, element.attrib, element)
        else:
            renderer.end(element.tag)
        text = element.text if event == "start" else element.tail
        if text and (event == "start" or element is not root):
            renderer.data(text)
    lines = renderer.close()
    for line in lines:
        line.text = mended(line.text)
    return [line for line in lines if line.text]


class Renderer:
    """A target for lxml's parser: it builds no tree, so nesting costs nothing.

    Hidden blocks are left out only with `hide_blocks`, since a page's scripts often reveal the article itself.
    """

    def __init__(self, *, hide_blocks: bool) -> None:
        self._hide_blocks = hide_blocks
        self._lines: list[RenderedLine] = []
        self._open: list[tuple[str, str]] = []  # each open element's tag and class
        self._blocks: list[Any] = [None]
        self._just_closed: tuple[str, str] | None = None
        self._pieces: list[str] = []
        self._tail = ""
        self._seam = _Seam.NONE
        self._breaks = self._linked = self._links = self._preformatted = 0
        self._left_out_at: int | None = None
        self._raised_at: int | None = None
        self._raised: list[str] = []
        self._raised_is_link = False
        self._numerator = ""

    def start(self, tag: str, attributes: Mapping[str, str], element: Any = None) -> None:
        opened = (tag, attributes.get("class", ""))
        self._open.append(opened)
        if self._left_out_at is not None:
            return
        if self._is_left_out(tag, attributes):
            self._left_out_at = len(self._open)
            return
        self._links += tag == "a"
        self._preformatted += tag == "pre"
        if tag in _BLOCKS:
            self._break(tag, again=tag == "br")
            self._blocks.append(element)
        elif self._raised_at is None and _is_raised(tag, attributes, attached=self._tail[-1:].strip() != ""):
            self._raised_at = len(self._open)
            self._raised_is_link = False
        elif tag in CELLS:
            self._widen(_Seam.CELL)
        elif tag in ("img", "input", "embed", "object"):
            self._widen(_Seam.GAP)
        elif tag in _BOXES or tag == "sub" or self._just_closed not in (None, opened):
            self._widen(_Seam.BOX)
        else:
            self._widen(_Seam.STYLE)

    def end(self, tag: str) -> None:
        depth = len(self._open)
        closed = self._open.pop() if self._open else None
        if self._left_out_at is not None:
            if depth == self._left_out_at:
                self._left_out_at = None
                self._widen(_Seam.GAP)
                if tag in _BLOCKS:
                    self._break(tag)
            return
        self._links -= tag == "a"
        self._preformatted -= tag == "pre"
        if depth == self._raised_at:
            self._lower()
        elif tag in _BLOCKS:
            self._break(tag)
            self._blocks.pop()
        else:
            self._just_closed = closed
            self._widen(_Seam.BOX if tag in _BOXES or tag == "sub" else _Seam.STYLE)

    def data(self, text: str) -> None:
        if self._left_out_at is not None:
            return
        if self._raised_at is not None:
            self._raised.append(text)
            self._raised_is_link |= self._links > 0
            return
        # Blog software leaves blank lines between paragraphs that have no tags.
        first, *others = text.split("\n") if self._preformatted else _BLANK_LINE.split(text)
        self._write(first)
        for line in others:
            self._break("br" if self._preformatted else "p", again=True)
            self._write(line)

    def close(self) -> list[RenderedLine]:
        self._break("p")
        return self._lines

    def _is_left_out(self, tag: str, attributes: Mapping[str, str]) -> bool:
        if tag in _LEFT_OUT or is_struck(tag, attributes):
            return True
        if not attributes or (tag in _BLOCKS and not self._hide_blocks):
            return False
        style = attributes.get("style", "")
        return "hidden" in attributes or bool(_HIDDEN.search(style) or _FOR_SCREEN_READERS.search(_look(attributes)))

    def _widen(self, seam: _Seam) -> None:
        self._seam = max(self._seam, seam)

    def _write(self, text: str) -> None:
        if not text.strip():
            if text and self._pieces:
                self._append(text.replace("\n", " "))
            return
        if self._numerator and text.startswith(("/", "⁄")):
            text = f" {self._numerator}{text}"
        if self._pieces and self._seam:
            self._append(_between(self._tail, text, self._seam))
        self._append(text.replace("\n", " "))
        self._linked += len(text.strip()) if self._links else 0
        self._seam, self._just_closed, self._numerator = _Seam.NONE, None, ""

    def _append(self, text: str) -> None:
        self._pieces.append(text)
        tail = self._tail + text
        written = tail.rstrip()
        self._tail = written[-8:] + tail[len(written) :][:2]

    def _lower(self) -> None:
        """Write raised text: a power or an ordinal's ending joins its word, and a footnote's mark is left out."""
        text = " ".join("".join(self._raised).split())
        self._raised, self._raised_at = [], None
        attached = not self._raised_is_link and self._tail[-1:].isalnum()
        if attached and _POWER.search(f"{self._tail}^{text}"):
            self._append(text.translate(_POWERS))
        elif attached and _SUFFIX.fullmatch(text) and (self._tail[-1].isdigit() or not text[-1].isdigit()):
            self._append(text)
        elif _NOTE_MARK.fullmatch(text) or all(map(_NOTE_MARK.fullmatch, re.split(r"\s*[,–-]\s*|(?<=\])(?=\[)", text))):
            self._numerator = text if text.isdigit() else ""
        else:
            self._widen(_Seam.GAP)
            self._write(text)
        self._widen(_Seam.GAP)

    def _break(self, tag: str, again: bool = False) -> None:
        """End the line. A paragraph, or a second `<br>`, leaves a blank one."""
        if self._pieces:
            self._lines.append(RenderedLine("".join(self._pieces), self._blocks[-1], self._breaks > 1, self._linked))
            self._pieces, self._tail, self._linked, self._breaks = [], "", 0, 0
        self._breaks = 2 if tag in PARAGRAPHS else max(1, self._breaks + again)
        self._seam, self._just_closed, self._numerator = _Seam.NONE, None, ""


def _is_raised(tag: str, attributes: Mapping[str, str], attached: bool) -> bool:
    if tag == "sup" or (tag == "a" and attached and attributes.get("href", "").startswith("#")):
        return True
    return bool(
        attributes and _RAISED.search(" ".join(attributes.get(name, "") for name in ("class", "style", "role")))
    )


def _between(before: str, after: str, seam: _Seam) -> str:
    """What must stand between two pieces of text so that they still read as they did on the page."""
    if seam is _Seam.CELL:
        return DIVIDER
    left, right = before.rstrip(), after.lstrip()
    space = before[len(left) :] + after[: len(after) - len(right)]
    if space:
        one_number = seam is _Seam.STYLE and space in ("\u00a0", "\u202f", "\u2009")
        looks_grouped = left[-1:].isdigit() and re.match(r"\d{3}(?!\d)", right)
        return DIVIDER if looks_grouped and not one_number else ""
    if seam is _Seam.STYLE:
        return ""
    if left[-1:].isdigit() and right[0].isdigit():
        return DIVIDER
    if seam is _Seam.BOX:
        new_word = right[0].isupper() and right[1:2].islower() and (left[-1:].islower() or left[-1:].isdigit())
        return " " if new_word or (left.endswith("%") and right[0].isalnum()) else ""
    if re.search(r"\d[.,:'’-]*$", left) and re.match(r"[.,:'’-]*\d", right):
        return DIVIDER
    joins_words = left[-1:].isalnum() or left.endswith((".", ",", ";", "!", "?"))
    return " " if joins_words and right[0].isalnum() and not _UNSPACED.match(right) else ""
