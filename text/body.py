"""Which lines of a page are its article.

trafilatura finds the main text, but it drops leads, lists and later sections, and joins what stood apart. So its text
is only a guide to where the article is: the lines are the page's own, and those that belong with them are added.
"""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

from .characters import mended
from .furniture import HEADINGS, is_aside, is_furniture, is_pointer, names_of, other_stories
from .markup import html_to_text
from .rendering import RenderedLine, Renderer

_PROSE_CHARACTERS = 60
_RUN = 12
"""Texts are matched by runs of this many letters, which holds across differences in spacing and footnote marks."""

_LEAD = re.compile(
    r"\b(?:lead|lede|standfirst|intro\w*|dek|deck|summary|excerpt|abstract|sub ?(?:title|head\w*)|chapo|vorspann)\b"
)
_INSET = re.compile(r"\b(?:fact ?box|key facts|embed)\b")
_ANNOUNCES_LIST = re.compile(r"[:：]$|\b(?:below|following|as follows)\b")
_ENDS_SENTENCE = re.compile(r"[.!?。！？؟।][\"'”’»」)]*$")
_IDENTIFIER = re.compile(r"\b[A-Z][A-Za-z]{1,9}[-‑–]?\d[\w-]{3,}|GHSA-|\S+\[\.\]|[0-9a-f]{32}|\d+(?:\.\d+){3}")
_ITEMS = {"li", "dd", "dt", "tr", "caption"}
_WRAPPERS = {"ul", "ol", "dl", "table", "thead", "tbody", "tfoot", "blockquote", "pre", *_ITEMS}


def article_lines(page: Any, headline: Any, descriptions: Sequence[str], url: str | None) -> list[str]:
    """The article's paragraphs, headings, items and rows, in order. Other stories are removed from `page`."""
    spine = _spine(page, headline)
    for element in list(other_stories(page, headline, spine, url)):
        element.clear(keep_tail=True)
    lines = rendered(page)
    guide = _main_text(page, url)
    found = _found_in(guide, lines)
    if found and 2 * sum(len(lines[number].text) for number in found) >= len(_letters(guide)):
        return _Article(lines, found, headline, spine).lines(descriptions)
    if guide and page.xpath("//script[contains(., '\"articleBody\"')]"):
        return html_to_text(guide).splitlines()  # the page shows it only once its scripts have run
    furniture = {
        inner for element in page.iter("nav", "footer", "aside") if element not in spine for inner in element.iter()
    }
    return [line.text for line in lines if line.block not in furniture]


def rendered(root: Any) -> list[RenderedLine]:
    from lxml import etree

    renderer = Renderer(hide_blocks=False)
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


def _spine(page: Any, headline: Any) -> set[Any]:
    """The headline, the first long run of paragraphs after it, and all around them. No class name condemns these."""
    sizes: Counter[Any] = Counter()
    for paragraph in page.iter("p") if headline is None else headline.xpath("following::p") or page.iter("p"):
        sizes[paragraph.getparent()] += len(paragraph.text_content())
    longest = max(sizes.values(), default=0)
    body = next((parent for parent, size in sizes.items() if 3 * size >= longest), None)
    return {element for end in (headline, body) if end is not None for element in (end, *end.iterancestors())}


def _main_text(page: Any, url: str | None) -> str:
    from copy import deepcopy

    import trafilatura

    try:
        return trafilatura.extract(deepcopy(page), url=url, include_comments=False) or ""
    except RecursionError:  # tags that are never closed
        return ""


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text)


def _found_in(guide: str, lines: Sequence[RenderedLine]) -> list[int]:
    """The numbers of the lines that the guide has."""
    guide_lines = [_letters(mended(line)) for line in guide.split("\n")]
    whole, joined = set(guide_lines), "".join(guide_lines)
    runs = {joined[at : at + _RUN] for at in range(0, len(joined), _RUN)}
    found = []
    for number, line in enumerate(lines):
        letters = _letters(line.text)
        shared = runs.intersection(letters[at : at + _RUN] for at in range(len(letters)))
        mostly_shared = len(letters) >= 3 * _RUN and len(shared) >= 0.7 * (len(letters) // _RUN)
        if letters and (letters in whole or mostly_shared):
            found.append(number)
    return found


class _Article:
    """The place of the main text in the page, and what else belongs there."""

    def __init__(self, lines: Sequence[RenderedLine], found: Sequence[int], headline: Any, spine: set[Any]) -> None:
        self._lines = lines
        self._found = set(found)
        self._headline = headline
        sizes: Counter[Any] = Counter()
        for number in found:
            if lines[number].block is not headline:
                sizes[_container(lines[number].block)] += len(lines[number].text)
        self._bodies = {container for container, size in sizes.items() if size >= sizes.total() / 5}
        self._spine = spine | {element for body in self._bodies for element in (body, *body.iterancestors())}
        self._looks = {_look(body) for body in self._bodies if body.get("class")}
        self._scope = self._narrowest_around([*self._bodies, *([] if headline is None else [headline])])
        self._places: dict[Any, str] = {}

    def lines(self, descriptions: Sequence[str]) -> list[str]:
        places = [self._place(line.block) for line in self._lines]
        main = [n for n in self._found if places[n] == "body" and self._lines[n].block.tag not in HEADINGS]
        first, last = min(main or self._found), max(main or self._found)
        top = next((n for n, line in enumerate(self._lines) if line.block is self._headline), -1)
        openings = tuple(_letters(text)[:50] for text in descriptions if len(text) >= _PROSE_CHARACTERS)
        said = {self._lines[number].text for number in main}
        kept = []
        for number, (line, place) in enumerate(zip(self._lines, places, strict=True)):
            if is_pointer(line.text) and len(line.text) < 250 and (line.linked or "Recommended:" not in line.text):
                continue
            if place != "body" and line.text in said:
                continue  # a copy for small screens
            if 0 <= top < number < first and _letters(line.text).startswith(openings):
                keep = True
            elif 0 <= top < number < first and "teaser" in names_of(_container(line.block)):
                keep = _is_lead(line)  # further down, a teaser is another story's
            elif place in ("aside", "furniture", "outside"):
                keep = number in self._found and _may_stray(line, place, self._headline)
            elif number in self._found and line.linked < 0.8 * len(line.text):
                keep = True
            elif number < first:
                keep = top < number and (top >= 0 or place == "body") and _is_lead(line)
            elif number < last and line.block.tag == "p" and line.text.endswith("."):
                keep = True  # even if all of it is a link: headlines have no full stop
            elif number < last or (place == "body" and self._is_body(_container(line.block))):
                keep = self._is_content(number)
            else:
                continues = place == "body" or self._scope.tag not in ("body", "html")
                keep = continues and self._is_content(number) and _says_something(line)
            if keep:
                kept.append(number)
                said.add(line.text)
        return [self._lines[number].text for number in self._without_empty_headings(kept)]

    def _is_content(self, number: int) -> bool:
        line = self._lines[number]
        if line.linked < 0.8 * len(line.text):
            return line.block.tag in ("p", "pre", "blockquote", *HEADINGS) or _is_item(line) or _is_prose(line)
        if not _is_item(line):
            return line.block.tag in HEADINGS or bool(_IDENTIFIER.match(line.text))
        return line.block.tag == "tr" or bool(_IDENTIFIER.match(line.text)) or self._is_introduced(number)

    def _is_introduced(self, number: int) -> bool:
        """Whether a list of links follows a sentence that announces it, or is a list of names under a heading."""
        before = (self._lines[at] for at in range(number - 1, max(-1, number - 200), -1))
        opening = next((line for line in before if not _is_item(line)), None)
        if opening is None or is_pointer(opening.text):
            return False
        if opening.block.tag in HEADINGS:
            return len(self._lines[number].text.split()) <= 4 and len(self._lines[number].text) < 40
        return bool(_ANNOUNCES_LIST.search(opening.text)) and len(opening.text) > 15

    def _without_empty_headings(self, kept: Sequence[int]) -> list[int]:
        """A heading stays only if what it heads does."""
        staying: set[int] = set()
        for number in reversed(kept):
            line = self._lines[number]
            is_subtitle = number > 0 and self._lines[number - 1].block is self._headline and _is_lead(line)
            if line.block.tag not in HEADINGS or number in self._found or number + 1 in staying or is_subtitle:
                staying.add(number)
        return sorted(staying)

    def _is_body(self, element: Any) -> bool:
        return element in self._bodies or _look(element) in self._looks

    def _place(self, block: Any) -> str:
        """`body`, `near` for elsewhere in the scope, `aside`, `furniture` or `outside`."""
        unplaced = []
        while block is not None and block not in self._places:
            unplaced.append(block)
            block = block.getparent()
        place = self._places.get(block, "outside")
        for element in reversed(unplaced):
            is_next_part = place == "near" and _look(element) in self._looks and not is_furniture(element)
            if element in self._bodies or is_next_part:
                place = "body"
            elif element is self._scope:
                place = "near"
            elif element in self._spine or place == "aside":
                pass
            elif is_aside(element):
                place = "aside"
            elif is_furniture(element) and not any(kind.search(names_of(element)) for kind in (_LEAD, _INSET)):
                place = "furniture"
            self._places[element] = place
        return place

    @staticmethod
    def _narrowest_around(elements: Sequence[Any]) -> Any:
        paths = [[*reversed(list(element.iterancestors())), element] for element in elements]
        shared = [steps[0] for steps in zip(*paths, strict=False) if len(set(steps)) == 1]
        return next((element for element in reversed(shared) if element.tag == "article"), shared[-1])


def _container(block: Any) -> Any:
    """The element in which a line stands among the article's other paragraphs."""
    if block.tag in ("p", *HEADINGS):
        block = block.getparent()
    while block.tag in _WRAPPERS and not (block.tag == "tr" and len(block.findall("td/p")) > 1):
        block = block.getparent()
    return block


def _look(element: Any) -> tuple[str, str]:
    """What the parts of a body have in common. Later classes often number them."""
    return element.tag, element.get("class", "").strip().partition(" ")[0]


def _is_item(line: RenderedLine) -> bool:
    return line.block.tag in _ITEMS or (line.block.tag == "p" and line.block.getparent().tag in _ITEMS)


def _is_prose(line: RenderedLine) -> bool:
    long_enough = len(line.text) >= (_PROSE_CHARACTERS if " " in line.text else _PROSE_CHARACTERS * 0.6)
    return long_enough and line.linked < len(line.text) / 2 and bool(_ENDS_SENTENCE.search(line.text))


def _says_something(line: RenderedLine) -> bool:
    """Past the main text, a bare word or link is more likely the site's than the article's."""
    in_plain_list = not line.linked and not line.block.attrib and not line.block.getparent().attrib
    is_listed_fact = _is_item(line) and (
        in_plain_list or _ENDS_SENTENCE.search(line.text) or _IDENTIFIER.match(line.text)
    )
    return _is_prose(line) or line.block.tag in ("tr", "pre", *HEADINGS) or bool(is_listed_fact)


def _may_stray(line: RenderedLine, place: str, headline: Any) -> bool:
    """Whether a line that trafilatura took may stand where this one does."""
    if line.block is headline:
        return True
    unlinked = line.linked < 0.8 * len(line.text)
    return unlinked and (place == "outside" or (place == "furniture" and len(line.text) >= _PROSE_CHARACTERS))


def _is_lead(line: RenderedLine) -> bool:
    if any(ancestor.tag == "figure" for ancestor in line.block.iterancestors()):
        return False
    marked = any(_LEAD.search(names_of(element)) for element in (line.block, _container(line.block)))
    marked = marked or bool(_ENDS_SENTENCE.search(line.text) and line.block.tag == "p" and " " in line.text)
    unlinked = len(line.text) >= 20 and line.linked < len(line.text) / 2
    return _is_prose(line) or (unlinked and (marked or line.block.tag in ("h2", "li")))
