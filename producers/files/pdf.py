"""The text of a PDF."""

import logging
import re
import time
import unicodedata
from typing import IO, Any

from ...schemas.document import MAX_CHARACTERS, Document, size_error
from . import limits
from .limits import Unreadable, too_large
from .origin import Origin, Result

_NO_TEXT = "the PDF has no text, so it is probably a scan; run it through OCR first"
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_LIST_ITEM = re.compile(r"[•▪◦*–-]\s|\d{1,2}[.)]\s")
_ENDING = re.compile(r"(?:[a-z]?(?:ing|ion|ity|ities|ive|ous|ized)|ment|ness|ly|ed|er|ence|ance|tial|ture)s?")
_UNSPACED = re.compile("[\u0e00-\u0e7f\u3000-\u9fff\uff00-\uffef]")
_FALSE_TITLE = re.compile(r"untitled.*|microsoft word - .*|.*\.\w{3,4}|", re.I)


def read_pdf(file: IO[bytes], origin: Origin) -> Result:
    import pypdf

    logging.getLogger("pypdf").setLevel(logging.ERROR)  # it reports every fault that it mends
    reader = pypdf.PdfReader(file)
    if reader.is_encrypted and not reader.decrypt(""):
        raise Unreadable("the PDF needs a password; save a copy without one")
    if len(reader.pages) > limits.PDF_PAGES:
        raise Unreadable(f"the PDF has {len(reader.pages):,} pages and the limit is {limits.PDF_PAGES:,}; split it")

    deadline = time.monotonic() + limits.PDF_SECONDS
    pages: list[str] = []
    for page in reader.pages:
        pages.append(_page_text(page, deadline))
        if sum(map(len, pages)) > MAX_CHARACTERS:
            raise Unreadable(f"the text is longer than the limit of {MAX_CHARACTERS:,} characters; split it")
    text = _reflow([page for page in pages if page])
    if not any(map(str.isalpha, text)):  # a scanner may stamp page numbers
        raise Unreadable(_NO_TEXT)
    if sum(unicodedata.category(c) in ("Cc", "Co") and c != "\n" for c in text[:5000]) > len(text[:5000]) / 3:
        raise Unreadable("the PDF's fonts do not say which letters they draw; run it through OCR first")

    blank = [str(number) for number, page in enumerate(pages, 1) if not page]
    listed = ", ".join(blank[:20]) + (", ..." if len(blank) > 20 else "")
    title = str((reader.metadata and reader.metadata.title) or "").strip()
    return size_error(origin.name, text) or Document(
        source=origin.source,
        key=origin.whole_key,
        text=text,
        title=None if _FALSE_TITLE.fullmatch(title) else title,
        url=origin.url,
        note=f"Pages without text, which may be scans: {listed}." if blank else None,
    )


def _page_text(page: Any, deadline: float) -> str:
    def check_time(*_: object) -> None:
        if time.monotonic() > deadline:
            raise Unreadable(f"reading the PDF took more than {limits.PDF_SECONDS} seconds; split it")

    contents = page.get_contents()
    if contents is not None and len(contents.get_data()) > limits.PDF_PAGE_BYTES:
        raise too_large("a page's drawing", limits.PDF_PAGE_BYTES)
    text: str = page.extract_text(visitor_operand_before=check_time)
    check_time()  # pypdf swallows what is raised inside an embedded form
    return _LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text).strip()


def _reflow(pages: list[str]) -> str:
    """Join the lines that the page's width broke, so that a name or a sentence is in one piece."""
    words = set(re.findall(r"\w+", " ".join(pages).lower()))
    parts: list[str] = []
    for page in pages:
        lines = [" ".join(line.split()) for line in page.splitlines()]
        full = 0.75 * sorted(map(len, lines))[len(lines) * 9 // 10]
        for at, line in enumerate(lines):
            last = parts[-1] if parts else ""
            runs_on = line[:1].islower() and last[-1:] not in ".!?"
            if not last or not line or _LIST_ITEM.match(line) or not (runs_on or (at and len(last) >= full)):
                parts.append("\n" if at else "\n\n")
            elif broken := re.search(r"([^\W\d]+)([-\xad])$", last[-60:]):
                rest = re.split(r"\W", line)[0]
                # Otherwise the hyphen may belong, as in "zero-day".
                if broken[2] == "\xad" or (broken[1] + rest).lower() in words or _ENDING.fullmatch(rest):
                    parts[-1] = last[:-1]
            elif not _UNSPACED.match(last[-1]):
                parts.append(" ")
            parts.append(line)
    return "".join(parts).strip()
