"""Joins the lines that a column's width broke, so that a name or a sentence is in one piece."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from .columns import Block
from .lines import Line, is_right_to_left
from .words import LINE_END

_LIST_ITEM = re.compile(r"[•▪◦●■*–-]\s|\(?(?:\d{1,2}|[a-z])[.)]\s")
_LABEL = re.compile(r"[^\w\s]|\(?\w{1,2}[.)]|\d+(?:\.\d+)+\.?")
_SENTENCE_END = re.compile(r"[.!?:。！？؟][\"'”’»)\]]*$")
_UNSPACED = re.compile("[\u0e00-\u0e7f\u3000-\u9fff\uff00-\uffef]")
_BROKEN_LINK = re.compile(r"(?:://|www\.)\S*[/_=?&:.]$")
_REST_OF_LINK = re.compile(r"[a-z0-9][^\s/]*/|[\w-]+\.(?:html?|php|pdf|aspx?)\b")
_HYPHENS = ("-", "‐", "\xad")
_MAX_INTERRUPTIONS = 30


@dataclass
class _Paragraph:
    lines: list[Line]
    page: int
    last_page: int
    opens_block: bool
    is_cut: bool = False
    """Whether its last line fills the column and ends no sentence."""
    is_alone: bool = False
    """Whether it is a block of one line."""


def text_of(pages: list[list[Block]]) -> str:
    """A line for each paragraph, and an empty line before one that opens a page."""
    leading = _usual_leading(pages)
    paragraphs: list[_Paragraph] = []
    for number, blocks in enumerate(pages):
        widest = max((line.right - line.left for block in blocks for line in block), default=0)
        for block in blocks:
            paragraphs += _paragraphs(block, number, leading, widest)
    parts = []
    page = 0
    for paragraph in _with_continuations(paragraphs):
        parts += ["\n\n" if paragraph.page > page else "\n", _joined(paragraph.lines)]
        page = max(page, paragraph.last_page)
    return "".join(parts).strip()


def _usual_leading(pages: list[list[Block]]) -> float:
    """The distance between the lines of a paragraph, in ems."""
    pairs = (pair for blocks in pages for block in blocks for pair in pairwise(block))
    distances = Counter(round((one.y - two.y) / two.size, 1) for one, two in pairs if not two.text[0].isupper())
    return max(1.2, distances.most_common(1)[0][0]) if distances else 1.3


def _paragraphs(block: Block, page: int, leading: float, widest: float) -> Iterator[_Paragraph]:
    """`widest` is the width of the page's longest line."""
    for number, lines in enumerate(_passages(block, leading)):
        paragraph = _Paragraph(lines[:1], page, page, opens_block=number == 0, is_alone=len(block) == 1)
        # Where no line goes on in lower case, narrow lines are a list and none of them is full.
        is_wrapped = any(_is_lower_case(line) for line in lines[1:])
        for at, (line, following) in enumerate(pairwise(lines)):
            is_wide = line.right - line.left > max(0.4 * widest, 12 * line.size)
            if _runs_on(line, following, _room(lines, at) if is_wrapped or is_wide else math.inf):
                paragraph.lines.append(following)
            else:
                yield paragraph
                paragraph = _Paragraph([following], page, page, opens_block=False)
        paragraph.is_cut = _is_cut(lines if len(lines) > 1 else block, lines[-1])
        yield paragraph


def _passages(block: Block, leading: float) -> Iterator[list[Line]]:
    """The runs of lines of one size that no white space parts."""
    lines = block[:1]
    for line, following in pairwise(block):
        slack = 0.25 if _SENTENCE_END.search(line.text) else 0.5  # a raised or tall letter moves its line
        is_apart = line.y - following.y >= (leading + slack) * line.size
        if is_apart or following.opens_footnote or not _same_size(line, following):
            yield lines
            lines = []
        lines.append(following)
    yield lines


def _is_lower_case(line: Line) -> bool:
    """Scripts without capitals count as lower case."""
    return line.text[0].isalpha() and not line.text[0].isupper()


def _room(block: Block, at: int) -> float:
    """The width that is left over at the end of a line."""
    line = block[at]
    near = [other for other in block[max(0, at - 4) : at + 5] if _same_size(other, line)] or [line]
    if is_right_to_left(line.text):
        return line.left - min(other.left for other in near)
    return max(other.right for other in near) - line.right


def _is_cut(block: Block, line: Line) -> bool:
    share = 0.8 if _is_lower_case(line) else 0.4  # a heading or a label is short too, but has a capital
    is_full = _room(block, block.index(line)) < share * (line.right - line.left) or line.text.endswith(_HYPHENS)
    return is_full and not _is_table_row(line) and not _SENTENCE_END.search(line.text)


def _runs_on(line: Line, following: Line, room: float) -> bool:
    if not _may_follow(line, following):
        return False
    text, rest = line.text, following.text
    ends_sentence = bool(_SENTENCE_END.search(text))
    if not ends_sentence and (rest[0].islower() or re.search(r"\w[-‐\xad]$", text)):
        return True
    if ends_sentence and following.left > line.left + 0.8 * line.size and not _LIST_ITEM.match(text):
        return False
    first_word = rest[0] if _UNSPACED.match(rest) else rest.split()[0]
    needed = (following.right - following.left) * (len(first_word) + 1) / len(rest)
    return line.right - line.left > 6 * line.size and room < 1.2 * needed + line.size


def _may_follow(line: Line, following: Line) -> bool:
    if not _same_size(line, following) or following.opens_footnote or _is_table_row(line) or _is_table_row(following):
        return False
    if not _LIST_ITEM.match(following.text):
        return True
    # "... on March" and "16. The firm ..." are one sentence, and so are "... the firm" and "– a carrier – said".
    is_ambiguous = following.text[0] in "-–123456789" and len(following.cells) == 1
    return is_ambiguous and following.left <= line.left + 1 and _is_running_text(line)


def _is_running_text(line: Line) -> bool:
    return len(line.text) > 35 and line.text[-1].isalnum() and not _LIST_ITEM.match(line.text)


def _same_size(one: Line, two: Line) -> bool:
    return abs(one.size - two.size) < 0.07 * one.size


def _is_table_row(line: Line) -> bool:
    """Justified text has wide gaps too, but between all of its words."""
    cells = line.cells[1:] if _LABEL.fullmatch(line.cells[0].text) else line.cells
    gaps = [two.left - one.right for one, two in pairwise(cells)]
    if not gaps or max(gaps) < 1.8 * line.size:
        return False
    words = sum(cell.text.isalpha() and cell.text.islower() for cell in cells)
    return any(" " in cell.text for cell in cells) or not words or max(gaps) > 1.6 * min(gaps)


def _with_continuations(paragraphs: list[_Paragraph]) -> Iterator[_Paragraph]:
    """A cut paragraph goes on in the next column or page. Footnotes and captions in between come after it."""
    waiting = paragraphs[::-1]
    while waiting:
        paragraph = waiting.pop()
        while paragraph.is_cut and (at := _continuation(paragraph, waiting)) is not None:
            rest = waiting.pop(at)
            paragraph.lines += rest.lines
            paragraph.is_cut, paragraph.last_page = rest.is_cut, rest.page
        yield paragraph


def _continuation(paragraph: _Paragraph, waiting: list[_Paragraph]) -> int | None:
    last = paragraph.lines[-1]
    for at in range(len(waiting) - 1, max(-1, len(waiting) - 1 - _MAX_INTERRUPTIONS), -1):
        candidate = waiting[at]
        first = candidate.lines[0]
        is_lower_case = first.text[0].islower()
        if candidate.page > paragraph.last_page + 1:
            return None
        if not _same_size(last, first) or first.opens_footnote:
            if paragraph.lines[0].opens_footnote or first.size > 1.15 * last.size:
                return None
            continue
        if candidate.is_alone and not is_lower_case and not _SENTENCE_END.search(first.text):
            continue  # a running head that stands only once
        is_new_page = candidate.page > paragraph.last_page
        is_new_column = candidate.opens_block and first.y > last.y + 2 * last.size
        is_prose = last.right - last.left > 8 * last.size or last.text.endswith(_HYPHENS)
        is_long = len(paragraph.lines) > 1 or not paragraph.opens_block
        goes_on = is_prose and (is_lower_case or is_new_page or (is_new_column and is_long))
        return at if goes_on and _may_follow(last, first) else None
    return None


def _joined(lines: list[Line]) -> str:
    texts = [_line_text(line) for line in lines]
    parts = texts[:1]
    for text, rest in pairwise(texts):
        if re.search(r"\w[-‐\xad]$", text):
            parts.append(LINE_END)
        elif not _is_unspaced(text, rest):
            parts.append(" ")
        parts.append(rest)
    return "".join(parts)


def _is_unspaced(text: str, rest: str) -> bool:
    if _UNSPACED.match(text[-1]) or re.search(r"\w[–—]$", text):
        return True
    return bool(_BROKEN_LINK.search(text.split()[-1]) and _REST_OF_LINK.match(rest))


def _line_text(line: Line) -> str:
    """A bar stands between a table's cells, so that two figures never read as one."""
    texts = [cell.text for cell in line.cells]
    if len(texts) == 1:
        return texts[0]
    if is_right_to_left(line.text):
        texts.reverse()
    is_row = _is_table_row(line)
    parts = texts[:1]
    for one, two in pairwise(texts):
        are_figures = one[-1].isdigit() and two[0].isdigit()
        parts += [" | " if is_row or are_figures else " ", two]
    return "".join(parts)
