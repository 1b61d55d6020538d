"""Which lines of a page are its article.

trafilatura finds the main text, but it drops leads, lists and later sections, and joins what stood apart. So its text
is only a guide: the lines are the page's own, less the site's furniture, and with what trafilatura left out among them.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from copy import deepcopy
from typing import Any

from .characters import mended
from .furniture import HEADINGS, furniture_of, is_pointer
from .markup import html_to_text
from .rendering import RenderedLine, is_struck, rendered

_SHORT_CHARACTERS = 1000
_RUN = 12
"""Texts are matched by runs of this many letters, which holds across differences in spacing and footnote marks."""

_SENTENCE = re.compile(r".{35,}[.!?。！？؟।][\"'”’»」)]*$")
_LEAD = re.compile(r"lead(?!er)|lede|standfirst|intro|dek|summary|abstract|chapo|vorspann", re.I)
_IDENTIFIER = re.compile(r"[A-Z][A-Za-z]{1,9}[-‑–]?\d[\w-]{3,}|GHSA-|\S+\[\.\]|[0-9a-f]{32}|\d+(?:\.\d+){3}")
_ITEMS = {"li", "dd", "dt", "tr", "caption"}
_WRAPPERS = {"p", "ul", "ol", "dl", "table", "thead", "tbody", "tfoot", "blockquote", "pre", *_ITEMS, *HEADINGS}


def article_lines(page: Any, headline: Any, url: str | None) -> list[str]:
    """The article's paragraphs, headings, items and rows, in order."""
    guide = _main_text(page, url)
    lines = rendered(page, hide_blocks=True)
    guided, share = _found_in(guide, lines)
    if share < 0.8:  # scripts often reveal the article itself
        lines = rendered(page, hide_blocks=False)
        guided, share = _found_in(guide, lines)
    # In a very short text, a few footnote marks are enough to lower the share.
    if not lines or (share < 0.5 and len(guide) > 200):  # the article is only in the page's data
        return html_to_text(guide).splitlines()
    guided = guided or lines
    body = _body_of(guided)
    furniture = furniture_of(page, headline, body, guided)
    lines = [line for line in lines if line.block not in furniture and not is_pointer(line.text)]
    kept = list(_belonging(lines, set(guided), body, headline))
    while len(kept) > 1 and kept[-1].block.tag in HEADINGS:  # what it headed was left out
        kept.pop()
    # As with a feed's entry, only a short text opens with its headline. The document has it as its title.
    is_short = sum(len(line.text) for line in kept) < _SHORT_CHARACTERS
    return [line.text for line in kept if is_short or line.block is not headline]


def _belonging(
    lines: list[RenderedLine], guided: set[RenderedLine], body: Any, headline: Any
) -> Iterator[RenderedLine]:
    """The guide's lines, and those that it missed: the lead, the rest of the body, and what follows in the article."""
    around_headline = set() if headline is None else set(headline.iterancestors())
    whole = next((element for element in (body, *body.iterancestors()) if element in around_headline), body)
    # An advert may part the body into elements of one class.
    parts = [part for part in whole.iter(body.tag) if part is body or part.get("class", "") == body.get("class")]
    in_body = {element for part in parts for element in part.iter()}
    in_article = set() if whole.tag in ("body", "html") else set(whole.iter())
    main = [number for number, line in enumerate(lines) if line in guided and line.block in in_body] or [0]
    top = next((number for number, line in enumerate(lines) if line.block is headline), main[0])
    for number, line in enumerate(lines):
        tag, is_sentence = line.block.tag, bool(_SENTENCE.match(line.text))
        if tag not in _ITEMS or number == 0:
            opening = line
        if line.linked >= 0.8 * len(line.text) and line.block is not headline:
            is_introduced = opening.text.endswith(":") or (opening.block.tag in HEADINGS and line.text.count(" ") < 4)
            is_listed = tag == "tr" or (tag in _ITEMS and is_introduced) or _IDENTIFIER.match(line.text)
            is_paragraph = tag == "p" and is_sentence and number < main[-1]
            keep = line.block in in_body and number > main[0] and bool(is_listed or is_paragraph)
        elif line in guided:
            keep = True
        elif number < main[0]:
            keep = number > top and (is_sentence or bool(_LEAD.search(line.block.get("class", ""))))
        elif number < main[-1]:
            keep = (tag in _WRAPPERS or is_sentence) if line.block in in_body else (tag == "p" and is_sentence)
        elif line.block in in_body:  # past the main text, a bare word in a styled list is more likely the site's
            is_plain = not (line.block.attrib or line.block.getparent().attrib)
            keep = tag in _WRAPPERS and (is_sentence or is_plain or tag in ("tr", "pre", *HEADINGS))
        else:
            keep = line.block in in_article and tag in _WRAPPERS and is_sentence
        if keep:
            yield line


def _main_text(page: Any, url: str | None) -> str:
    import trafilatura

    copy = deepcopy(page)
    for struck in [element for element in copy.iterfind("body//*") if is_struck(element.tag, element.attrib)]:
        struck.drop_tree()
    try:
        return trafilatura.extract(copy, url=url, include_comments=False) or ""
    except RecursionError:  # tags that are never closed
        return ""


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFC", text))


def _found_in(guide: str, lines: Sequence[RenderedLine]) -> tuple[list[RenderedLine], float]:
    """The lines that the guide has, and how much of the guide is in any line."""
    guide_lines = [_letters(mended(line)) for line in guide.split("\n")]
    whole, joined = set(guide_lines), "".join(guide_lines)
    runs = {joined[at : at + _RUN] for at in range(0, len(joined), _RUN)}
    found, shown = [], []
    for line in lines:
        letters = _letters(line.text)
        shared = runs.intersection(letters[at : at + _RUN] for at in range(len(letters)))
        mostly_shared = len(letters) >= 3 * _RUN and len(shared) >= 0.7 * (len(letters) // _RUN)
        if letters and (letters in whole or mostly_shared):
            found.append(line)
        shown.append(letters)
    text = "".join(shown)
    shared = runs.intersection(text[at : at + _RUN] for at in range(len(text)))
    return found, len(shared) / max(1, len(runs))


def _body_of(found: Sequence[RenderedLine]) -> Any:
    """The first element that holds a good part of the main text. Later ones are as often comments or other stories."""
    sizes: Counter[Any] = Counter()
    for line in found:
        sizes[_container(line.block)] += len(line.text)
    largest = max(sizes.values())
    return next(element for element, size in sizes.items() if 3 * size >= largest)


def _container(block: Any) -> Any:
    """The element in which a line stands among the article's other paragraphs."""
    while block.tag in _WRAPPERS and not (block.tag == "tr" and len(block.findall("td/p")) > 1):
        block = block.getparent()
    return block
