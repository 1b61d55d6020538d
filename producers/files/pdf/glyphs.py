"""What pdfminer finds on each page, within the limits of time and size."""

import logging
import math
import time
import unicodedata
import zlib
from collections.abc import Iterator
from io import BytesIO
from itertools import islice
from typing import IO, Any, NamedTuple, cast

from pdfminer import pdftypes
from pdfminer.ascii85 import ascii85decode, asciihexdecode
from pdfminer.lzw import LZWDecoder
from pdfminer.pdfdevice import PDFTextDevice
from pdfminer.pdfdocument import PDFDocument, PDFPasswordIncorrect
from pdfminer.pdffont import PDFFont, PDFType3Font, PDFUnicodeNotDefined
from pdfminer.pdfinterp import PDFPageInterpreter, PDFResourceManager
from pdfminer.pdfpage import PDFPage
from pdfminer.pdfparser import PDFParser
from pdfminer.utils import Matrix, decode_text

from ....schemas.document import MAX_CHARACTERS
from .. import limits
from ..limits import Unreadable, too_large, too_long
from .lines import UNKNOWN, Glyph

_LIGATURES = {chr(code): unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_TEX_LETTERS = {27: "ff", 28: "fi", 29: "fl", 30: "ffi", 31: "ffl", 255: "ß"} | {
    code: chr(code) for code in range(192, 255) if code not in (215, 223, 247)
}
"""TeX's bitmap fonts name none of their glyphs."""
_MAX_SKEW = math.radians(15)


class Pdf:
    def __init__(self, file: IO[bytes]) -> None:
        logging.getLogger("pdfminer").setLevel(logging.ERROR)  # it reports every fault that it mends
        self._deadline = time.monotonic() + limits.PDF_SECONDS
        try:
            self._document = PDFDocument(_BoundedParser(cast(Any, file)))
        except PDFPasswordIncorrect:
            raise Unreadable("the PDF needs a password; save a copy without one") from None

    @property
    def title(self) -> str:
        titles = (pdftypes.resolve1(info.get("Title")) for info in self._document.info)
        return next((decode_text(title).strip() for title in titles if isinstance(title, bytes)), "")

    def pages(self) -> Iterator[list[Glyph]]:
        """Each page's glyphs, in the order in which they are drawn."""
        pages = list(islice(PDFPage.create_pages(self._document), limits.PDF_PAGES + 1))
        if len(pages) > limits.PDF_PAGES:
            raise Unreadable(f"the PDF has more pages than the limit of {limits.PDF_PAGES:,}; split it")
        fonts = PDFResourceManager()
        collector = _Collector(fonts, self._deadline)
        for page in pages:
            size = 0
            for drawing in page.contents:
                size += len(pdftypes.stream_value(drawing).get_data())
                if size > limits.PDF_PAGE_BYTES:
                    raise too_large("a page's drawing", limits.PDF_PAGE_BYTES)
            PDFPageInterpreter(fonts, collector).process_page(page)
            yield collector.glyphs


class _Replacement(NamedTuple):
    """The text that a marked run of glyphs stands for, as browsers write it for ligatures."""

    text: str
    first: int


class _Collector(PDFTextDevice):
    def __init__(self, fonts: PDFResourceManager, deadline: float) -> None:
        super().__init__(fonts)
        self.glyphs: list[Glyph] = []
        self._deadline = deadline
        self._count = 0
        self._letter_spacing = 0.0
        self._tags: list[_Replacement | None] = []
        self._outer_matrices: list[Matrix | None] = []

    def begin_page(self, page: PDFPage, ctm: Matrix) -> None:
        self._check_time()
        self.glyphs, self._tags = [], []

    def begin_figure(self, *_: Any, **__: Any) -> None:
        self._check_time()
        self._outer_matrices.append(self.ctm)

    def end_figure(self, name: str) -> None:
        self.ctm = self._outer_matrices.pop()

    def paint_path(self, *_: Any, **__: Any) -> None:
        self._check_time()

    def begin_tag(self, tag: Any, props: Any = None) -> None:
        actual = props.get("ActualText") if isinstance(props, dict) else None
        self._tags.append(_Replacement(decode_text(actual), len(self.glyphs)) if isinstance(actual, bytes) else None)

    def end_tag(self) -> None:
        replacement = self._tags.pop() if self._tags else None
        if replacement and replacement.text and (drawn := self.glyphs[replacement.first :]):
            text = "".join(_LIGATURES.get(character, character) for character in replacement.text)
            self._count_characters(len(text) - len(drawn))
            self.glyphs[replacement.first :] = [drawn[0]._replace(text=text, right=drawn[-1].right)]

    def render_string(self, textstate: Any, *arguments: Any, **named: Any) -> None:
        self._check_time()
        # pdfminer 20260107 leaves out the spacing after a string's last letter, which shifts the rest of the line.
        self._letter_spacing, textstate.charspace = textstate.charspace, 0
        super().render_string(textstate, *arguments, **named)
        textstate.charspace = self._letter_spacing

    def render_char(
        self, matrix: Matrix, font: PDFFont, fontsize: float, scaling: float, rise: float, cid: int, *_: Any
    ) -> float:
        advance = _width(font, cid) * fontsize * scaling
        a, b, c, d, x, y = matrix
        x, y = x + c * rise, y + d * rise
        size = abs(fontsize) * math.hypot(c, d) * (_type3_scale(font) if font.vscale != 0.001 else 1)
        if font.is_vertical():
            angle, width = math.atan2(-d, -c), abs(advance) * math.hypot(c, d)
        else:
            angle, width = math.atan2(b * fontsize, a * fontsize), abs(advance) * math.hypot(a, b)
        turns = round(angle / (math.pi / 2))
        if size and abs(angle - turns * math.pi / 2) < _MAX_SKEW:  # what runs diagonally is a watermark
            for _turn in range(turns % 4):
                x, y = y, -x
            text = _text(font, cid)
            self._count_characters(len(text))
            self.glyphs.append(Glyph(text, x, x + width, y, size, turns % 4))
        return advance + self._letter_spacing * scaling

    def _count_characters(self, count: int) -> None:
        self._count += count
        if self._count > MAX_CHARACTERS:
            raise too_long()
        if len(self.glyphs) > limits.PDF_PAGE_GLYPHS:
            raise Unreadable(f"a page has more than {limits.PDF_PAGE_GLYPHS:,} characters; print it to smaller pages")

    def _check_time(self) -> None:
        if time.monotonic() > self._deadline:
            raise Unreadable(f"reading the PDF took more than {limits.PDF_SECONDS} seconds; split it")


def _type3_scale(font: PDFFont) -> float:
    """A font that is drawn in the PDF itself may have any unit. Its letters are about half as wide as it is high."""
    widths = sorted(width for width in font.widths.values() if width)
    usual = abs(widths[len(widths) // 2] * font.hscale) if widths else 0.5
    return 1 if 0.2 < usual < 1.2 else 2 * usual


def _width(font: PDFFont, cid: int) -> float:
    # pdfminer 20260107 looks up a standard font's widths by text, and so finds none for a ligature.
    return font.char_width(cid) or font.widths.get(_named_character(font, cid), 0) * font.hscale


def _named_character(font: PDFFont, cid: int) -> str:
    return str(getattr(font, "cid2unicode", {}).get(cid, ""))


def _text(font: PDFFont, cid: int) -> str:
    if isinstance(font, PDFType3Font) and not font.unicode_map and cid in _TEX_LETTERS:
        return _TEX_LETTERS[cid]
    try:
        text = font.to_unichr(cid)
    except PDFUnicodeNotDefined:
        text = UNKNOWN
    if text.isprintable() and text not in ("", UNKNOWN):
        return _LIGATURES.get(text, text)
    if text.isspace() or (text and unicodedata.category(text[0]) == "Cf"):
        return text
    # Where the font's table of characters fails, the glyph's name may still tell a ligature.
    return _LIGATURES.get(_named_character(font, cid), UNKNOWN)


class _BoundedParser(PDFParser):
    """pdfminer 20260107 unpacks a stream whatever its size."""

    def push(self, *entries: Any) -> None:
        for _, value in entries:
            if isinstance(value, pdftypes.PDFStream):
                value.__class__ = _BoundedStream
        super().push(*entries)


class _BoundedStream(pdftypes.PDFStream):
    def decode(self) -> None:
        data = self.rawdata or b""
        if self.decipher:
            data = self.decipher(self.objid or 0, self.genno or 0, data, self.attrs)
        for name, _ in self.get_filters():
            data = _unpacked_up_to(limits.PDF_STREAM_BYTES, name, data)
            if len(data) > limits.PDF_STREAM_BYTES:
                raise too_large("a compressed part of the PDF", limits.PDF_STREAM_BYTES)
        super().decode()


def _unpacked_up_to(limit: int, name: object, data: bytes) -> bytes:
    if name in pdftypes.LITERALS_ASCII85_DECODE:
        return ascii85decode(data)
    if name in pdftypes.LITERALS_ASCIIHEX_DECODE:
        return asciihexdecode(data)
    if name in pdftypes.LITERALS_FLATE_DECODE:
        try:
            return zlib.decompressobj().decompress(data, limit + 1)
        except zlib.error:
            return b""  # pdfminer saves what it can, which is less than the limit
    if name in pdftypes.LITERALS_LZW_DECODE:
        content = bytearray()
        for piece in LZWDecoder(BytesIO(data)).run():
            content += piece
            if len(content) > limit:
                break
        return bytes(content)
    raise Unreadable(f"the PDF's text is packed in a way that is not read ({name}); print it to a new PDF")
