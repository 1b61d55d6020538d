"""Running heads, running feet and page numbers."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from .lines import Line

_MAX_LINES = 4
_NUMBER = re.compile(r"(?<![\d,.])\d{1,4}(?![,.]?\d)")
_PAGE_NUMBER = re.compile(
    r"[-–—(\[| ]*(?:(?:page|p\.|seite|página|pagina|стр\.?) ?)?(?:(\d{1,4})|[ivx]{1,6})"
    r"(?: ?(?:/|of|von|de|sur|di|из) ?\d+)?[-–—)\]| ]*",
    re.IGNORECASE,
)

_Key = tuple[str, int | None]
"""A line's text, and how far a number that was taken out of it is from the page's own."""


def without_margins(pages: list[list[Line]]) -> tuple[list[list[Line]], list[str]]:
    """The pages without what repeats at their tops and feet, and each running text once: it may name the author."""
    outer = [_outer_lines(lines) for lines in pages]
    seen = Counter(
        key
        for number, lines in enumerate(outer)
        for key in {(key, height) for line in lines for key in _keys(line, number) for height in _heights(line)}
    )
    bodies = []
    running: dict[str, str] = {}
    for number, lines in enumerate(pages):
        dropped = set()
        for line in outer[number]:
            repeated = [key for key in _keys(line, number) if seen[key, round(line.y / 4)] > 1]
            page_number = _PAGE_NUMBER.fullmatch(line.text)
            if page_number and (repeated or int(page_number[1] or 0) <= len(pages)):
                dropped.add(line)
            elif repeated:
                is_title = number == 0 and line.y == max(other.y for other in lines) and repeated[0][1] is None
                running.setdefault(repeated[0][0], "" if is_title else line.text)
                if not is_title:
                    dropped.add(line)
        bodies.append([line for line in lines if line not in dropped])
    return bodies, [text for text in running.values() if text]


def _outer_lines(lines: list[Line]) -> list[Line]:
    """The first and the last few lines of a page, where white space sets them apart from the rest."""
    downward = sorted(lines, key=lambda line: -line.y)
    outer = set(lines) if len(lines) == 1 else set()
    crowded = set()
    for inward in (downward, downward[::-1]):
        for count, (line, inner) in enumerate(pairwise(inward[: _MAX_LINES + 1]), 1):
            if abs(line.y - inner.y) > 1.6 * min(line.size, inner.size):
                outer.update(inward[:count])
                break
        else:
            # Where a page has no room between the two, a running line is still shorter than the text's.
            if len(inward) > _MAX_LINES and len(inward[0].text) < 0.5 * max(len(line.text) for line in lines):
                crowded.add(inward[0])
    outer |= {line for line in crowded if not line.text.isdecimal() and not line.text[0].islower()}
    return [line for line in lines if line in outer and not line.opens_footnote]


def _keys(line: Line, page: int) -> Iterator[_Key]:
    """Only a number that counts the pages may differ: any other is content."""
    text = line.text
    yield text, None
    if len(text) < 300:
        for number in _NUMBER.finditer(text):
            yield f"{text[: number.start()]}#{text[number.end() :]}", int(number[0]) - page


def _heights(line: Line) -> range:
    return range(round(line.y / 4) - 1, round(line.y / 4) + 2)
