"""Glyphs to lines: spaces between words, and footnote marks apart from what they follow."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from statistics import median
from typing import NamedTuple

UNKNOWN = "\ufffd"
"""Stands for a glyph whose font does not say which character it is."""

# Distances are in ems: multiples of the type's size.
_WORD_GAP = 0.14
_CELL_GAP = 0.8
_MAX_DROP_CAPS = 20

_MARK = re.compile(r"[\d\s,;–*∗†‡§¶()\[\]-]+|[a-z](?:, ?[a-z])*\)?|[ivx]+")
_ORDINAL = re.compile(r"\d[eoa]")
_BASE_OF_POWER = re.compile(r"(?:(?<![\w.,])10|\b[kcm]?m|\bft)$")
_SUPERSCRIPTS = str.maketrans("0123456789-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻")
_POWER = re.compile("(?<=10)[⁰¹²³⁴⁵⁶⁷⁸⁹]+")
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_INVISIBLE = ("\xad", "\u200b", "\u2060", "\ufeff")
_ACCENTS = dict(zip("´`¨ˆ˜¸ˇ˚˘˙˝", "\u0301\u0300\u0308\u0302\u0303\u0327\u030c\u030a\u0306\u0307\u030b", strict=True))
_RIGHT_TO_LEFT = re.compile("[\u0590-\u065f\u066e-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_ARABIC_FORMS = re.compile("[\ufb50-\ufdff\ufe70-\ufefc]+")


class Glyph(NamedTuple):
    text: str
    left: float
    right: float
    y: float
    """The baseline's height above the foot of the page."""
    size: float
    turns: int
    """By how many right angles the text is turned. The other fields are as if it were upright."""


class Cell(NamedTuple):
    """A part of a line between wide gaps: a table's cell, or a column's line where columns are drawn across."""

    text: str
    left: float
    right: float


@dataclass(frozen=True)
class Line:
    cells: tuple[Cell, ...]
    y: float
    size: float
    opens_footnote: bool = False

    @property
    def left(self) -> float:
        return self.cells[0].left

    @property
    def right(self) -> float:
        return self.cells[-1].right

    @property
    def text(self) -> str:
        texts = [cell.text for cell in self.cells]
        return " ".join(reversed(texts) if is_right_to_left("".join(texts)) else texts)


def is_right_to_left(text: str) -> bool:
    return not text.isascii() and 3 * len(_RIGHT_TO_LEFT.findall(text)) > sum(map(str.isalpha, text))


def lines_of(glyphs: Iterable[Glyph]) -> list[Line]:
    """In the order of drawing."""
    lines = [line for run in _with_soft_hyphens(list(_runs(glyphs))) if (line := _line(run))]
    capitals = [line for line in lines if len(line.text) == 1 and line.text.isupper()]
    for capital in capitals[:_MAX_DROP_CAPS]:
        if beside := [line for line in lines if _is_drop_cap(capital, line)]:
            line = max(beside, key=lambda line: line.y)
            first, *rest = line.cells
            word_gap = " " if first.left - capital.right > 0.6 * line.size and capital.text in "AI" else ""
            first = Cell(capital.text + word_gap + first.text, capital.left, first.right)
            lines[lines.index(line)] = Line((first, *rest), line.y, line.size)
            lines.remove(capital)
    labels = {line.text.split()[0].translate(_SUPERSCRIPTS) for line in lines if line.opens_footnote}
    return [_without_marks(line, labels) for line in lines] if labels else lines


def _without_marks(line: Line, labels: set[str]) -> Line:
    """A raised 2 after 10 is a power, unless the page has a footnote 2."""

    def unmarked(cell: Cell) -> Cell:
        return cell._replace(text=_POWER.sub(lambda power: "" if power[0] in labels else power[0], cell.text))

    return replace(line, cells=tuple(map(unmarked, line.cells)))


def _runs(glyphs: Iterable[Glyph]) -> Iterator[list[Glyph]]:
    """The glyphs that are drawn one after another on one baseline, or just above or below it."""
    run: list[Glyph] = []
    for glyph in glyphs:
        if run:
            last = run[-1]
            size = max(glyph.size, last.size)
            drop = abs(glyph.y - last.y)
            is_elsewhere = drop > 0.25 * size and abs(glyph.left - last.right) > 2 * size
            if drop > 0.65 * size or is_elsewhere:
                yield run
                run = []
            elif unicodedata.combining(glyph.text[0]):
                run[-1] = last._replace(text=last.text + glyph.text)
                continue
        run.append(glyph)
    if run:
        yield run


def _with_soft_hyphens(runs: list[list[Glyph]]) -> list[list[Glyph]]:
    """One that is drawn on its own, or at the start of the next line, goes back to the word that it divides."""
    ends: dict[tuple[int, int], list[Glyph]] = {(round(run[-1].right), round(run[-1].y)): run for run in runs[::-1]}
    for before, run in pairwise(runs):
        hyphen, *rest = [glyph for glyph in run if not glyph.text.isspace()] or run
        if hyphen.text != "\xad" or (rest and not (rest[0].text.islower() and rest[0] is run[1])):
            continue
        near = (ends.get((round(hyphen.left) + step, round(hyphen.y)), run) for step in (0, -1, 1))
        divided = next((other for other in near if other is not run), before)
        last = next((glyph for glyph in reversed(divided) if not glyph.text.isspace()), hyphen)
        if last.text[-1].isalpha():
            divided[divided.index(last) + 1 :] = [last._replace(text="\xad", left=last.right)]
            run.remove(hyphen)
    return list(filter(None, runs))


def _is_drop_cap(capital: Line, line: Line) -> bool:
    is_beside = abs(line.left - capital.right) < line.size and 0 < line.y - capital.y < 0.8 * capital.size
    return is_beside and capital.size > 1.8 * line.size


def _line(run: list[Glyph]) -> Line | None:
    glyphs = _without_overprints(sorted(_visible(run), key=lambda glyph: glyph.left))
    inked = [glyph for glyph in glyphs if not glyph.text.isspace()]
    if not inked:
        return None
    styles = Counter((round(glyph.size, 1), round(glyph.y, 1)) for glyph in inked)
    size, y = max(styles, key=styles.__getitem__)
    cells = []
    for part in _parts(glyphs, size, _WORD_GAP * size + _letter_spacing(inked, size)):
        if text := _cell_text(part, size):
            cells.append(Cell(text, part[0].left, part[-1].right))
    opens_footnote = len(inked) > 3 and inked[0].size < 0.9 * size and inked[0].y > y + 0.15 * size
    return Line(tuple(cells), y, size, opens_footnote) if cells and size else None


def _visible(run: list[Glyph]) -> Iterator[Glyph]:
    """A soft hyphen inside a line is a hyphen if it takes room, and otherwise nothing."""
    for glyph, following in pairwise(run):
        takes_room = following.left > (glyph.left + glyph.right) / 2 + 0.01
        if glyph.text not in _INVISIBLE or (following is run[-1] and following.text.isspace()):
            yield glyph
        elif glyph.text == "\xad" and takes_room:
            yield glyph._replace(text="-")
    yield run[-1]


def _without_overprints(glyphs: list[Glyph]) -> list[Glyph]:
    """Some programs make bold by drawing a letter twice, and an accented letter by drawing its accent over it."""
    kept = glyphs[:1]
    for glyph in glyphs[1:]:
        last = kept[-1]
        if glyph.left >= (last.left + last.right) / 2:
            kept.append(glyph)
        elif glyph.text in _ACCENTS or last.text in _ACCENTS:
            letter, accent = (last, glyph) if glyph.text in _ACCENTS else (glyph, last)
            accented = letter.text.replace("ı", "i") + _ACCENTS[accent.text]
            kept[-1] = letter._replace(text=unicodedata.normalize("NFC", accented))
        elif glyph.text != last.text or glyph.left - last.left > 0.1 * glyph.size:
            kept.append(glyph)
    return kept


def _letter_spacing(glyphs: list[Glyph], size: float) -> float:
    """The gap that a spaced-out heading has between all of its letters."""
    gaps = [two.left - one.right for one, two in pairwise(glyphs) if one.text.isalpha() and two.text.isalpha()]
    usual = median(gaps) if len(gaps) > 5 else 0
    return usual if 0 < usual < 0.4 * size else 0


def _parts(glyphs: list[Glyph], size: float, word_gap: float) -> Iterator[list[Glyph]]:
    """The glyphs of each cell, with a space before the text of each that begins a word."""
    part: list[Glyph] = []
    spaced = False
    figure_gap = _figure_gap(glyphs, size, word_gap)
    for glyph in glyphs:
        if glyph.text.isspace():
            spaced = True
            continue
        gap = glyph.left - part[-1].right if part else 0
        parts_figures = gap > figure_gap and not spaced and part[-1].text.isdigit() and glyph.text.isdigit()
        if gap > _CELL_GAP * size + word_gap or parts_figures:
            yield part
            part = []
        elif part and (gap > word_gap or (spaced and gap > 0.05 * size)):
            part.append(part[-1]._replace(text=" ", left=part[-1].right, right=glyph.left))
        part.append(glyph)
        spaced = False
    yield part


def _figure_gap(glyphs: list[Glyph], size: float, word_gap: float) -> float:
    """Between two digits, a gap that is wider than the line's spaces parts two cells, however tight the table."""
    gaps = (two.left - one.right for one, two in pairwise(glyphs) if one.text.isalpha() and two.text.islower())
    spaces = [gap for gap in gaps if word_gap < gap < _CELL_GAP * size]
    return 1.3 * median(spaces) if spaces else 0.3 * size


def _cell_text(glyphs: list[Glyph], line_size: float) -> str:
    size = max(glyph.size for glyph in glyphs if glyph.size < 1.7 * line_size or glyph is glyphs[-1])
    baseline = median([glyph.y for glyph in glyphs if glyph.size > 0.9 * size])

    def level(glyph: Glyph) -> int:
        shift = (glyph.y - baseline) / size
        return 1 if shift > (0.15 if glyph.size < 0.9 * size else 0.3) else -1 if shift < -0.1 else 0

    pieces = [(key, [glyph.text for glyph in group]) for key, group in groupby(glyphs, level)]
    if _RIGHT_TO_LEFT.search("".join(glyph.text for glyph in glyphs)):
        return _from_visual_order([text for key, texts in pieces for text in (texts if key <= 0 else [" "])])
    text = ""
    for at, (key, texts) in enumerate(pieces):
        piece = "".join(texts)
        following = pieces[at + 1][1][0] if at + 1 < len(pieces) else ""
        if key > 0:
            piece = _raised(piece, text, following)
        elif key < 0 and text[-1:].isdigit():
            piece = piece.translate(_SUBSCRIPTS)
        text += piece
    return " ".join(text.split())


def _raised(piece: str, before: str, following: str) -> str:
    """Raised text as it is to be read. A footnote mark is dropped, except where it opens its note."""
    written = piece.strip()
    space = " " if piece.endswith(" ") else ""
    if not before.strip():
        return f"{written} "
    is_number = written.lstrip("-−").isdecimal()
    if is_number and (_BASE_OF_POWER.search(before[-10:]) or following in ("/", "⁄")):
        return piece.translate(_SUPERSCRIPTS)
    if _MARK.fullmatch(written) and not _ORDINAL.fullmatch(before[-1] + written):
        return " " if following.isalnum() else space
    return f" {piece}" if written[:1].isdigit() else piece


def _from_visual_order(texts: list[str]) -> str:
    """Arabic and Hebrew are drawn from the left, like the numbers and Latin words among them."""
    kinds = "".join("R" if _RIGHT_TO_LEFT.match(text) else "L" if text[0].isalnum() else " " for text in texts)
    if is_right_to_left("".join(texts)):
        runs = re.finditer("L(?:[L ]*L)?|.", kinds)
        pieces = ["".join(texts[run.start() : run.end()]) for run in runs][::-1]
    else:
        runs = re.finditer("R(?:[R ]*R)?|.", kinds)
        pieces = ["".join(texts[run.start() : run.end()][::-1]) for run in runs]
    text = _ARABIC_FORMS.sub(lambda forms: unicodedata.normalize("NFKC", forms[0]), "".join(pieces))
    return " ".join(text.split())
