"""The text of a PDF."""

import re
from collections import Counter
from typing import IO

from ..limits import Unreadable
from ..notes import joined, many_articles_note
from ..origin import InputFile, Result
from .columns import blocks_of
from .glyphs import Pdf
from .lines import UNKNOWN, Line, lines_of
from .margins import without_margins
from .paragraphs import text_of
from .words import DocumentVocabulary

_FALSE_TITLE = re.compile(r"untitled.*|\(anonymous\)|microsoft word - .*|.*\.\w{3,4}|", re.I)
_BULLET = re.compile(rf"^{UNKNOWN}(?= )", re.MULTILINE)


def read_pdf(file: IO[bytes], origin: InputFile) -> Result:
    pdf = Pdf(file)
    pages: list[list[Line]] = []
    sideways: list[list[Line]] = []
    for glyphs in pdf.pages():
        directions = [turns for turns, _ in Counter(glyph.turns for glyph in glyphs).most_common()]
        main, *others = [lines_of(glyph for glyph in glyphs if glyph.turns == turns) for turns in directions or [0]]
        pages.append(main)
        sideways += others

    bodies, running = without_margins(pages)
    # What stands outside the flow of the text comes last, once, where it interrupts no sentence.
    stamps = dict.fromkeys(text_of([blocks_of(lines)]) for lines in sideways)
    text = "\n\n".join(filter(None, [text_of([blocks_of(lines) for lines in bodies]), *stamps, *running]))
    text = _BULLET.sub("•", text)
    unknown = text.count(UNKNOWN)
    if unknown > len(text) / 3:
        raise Unreadable("the PDF's fonts do not say which letters they draw; run it through OCR first")
    if not any(map(str.isalpha, text)):  # a scanner may stamp page numbers
        raise Unreadable("the PDF has no text, so it is probably a scan; run it through OCR first")
    spelling = DocumentVocabulary(text)
    text = spelling.with_ligatures(spelling.undivided())

    glyphs_note = _unknown_glyphs_note(unknown, text.count(UNKNOWN))
    note = joined(_blank_pages_note(bodies), glyphs_note, many_articles_note(text))
    return origin.as_document(text, title=None if _FALSE_TITLE.fullmatch(pdf.title) else pdf.title, note=note)


def _blank_pages_note(pages: list[list[Line]]) -> str | None:
    blank = [str(number) for number, lines in enumerate(pages, 1) if not lines]
    listed = ", ".join(blank[:20]) + (", ..." if len(blank) > 20 else "")
    return f"Pages without text, which may be scans: {listed}." if blank else None


def _unknown_glyphs_note(unknown: int, left: int) -> str | None:
    if not unknown:
        return None
    outcome = f"{unknown - left:,} were restored as ligatures by spelling, and {left:,} are written as {UNKNOWN}"
    return f"The PDF's fonts do not name {unknown:,} of their characters: {outcome}."
