"""A page's lines in reading order.

Most programs draw text in the order in which it is read, cell by cell in a table, so that order is kept unless the
layout contradicts it.
"""

from collections import Counter
from dataclasses import replace
from itertools import groupby, pairwise
from statistics import mean
from typing import NamedTuple

from .lines import Line, is_right_to_left

_MAX_COLUMNS = 6
_MAX_BLOCKS = 200
"""More than this are a table or a chart, and stay in the order of drawing."""

Block = list[Line]
"""Lines that follow one another down a column."""


class _Box(NamedTuple):
    left: float
    right: float
    top: float
    bottom: float


def blocks_of(lines: list[Line]) -> list[Block]:
    starts = Counter(round(cell.left) for line in lines for cell in line.cells)
    for start in sorted(start for start, count in starts.most_common(_MAX_COLUMNS) if count > 1)[1:]:
        lines = _split_at(start - 2, lines)
    blocks: list[Block] = []
    for line in lines:
        if blocks and _is_below(line, blocks[-1][-1]):
            blocks[-1].append(line)
        else:
            blocks.append([line])
    return _ordered(blocks) if len(blocks) <= _MAX_BLOCKS else blocks


def _split_at(gutter: float, lines: list[Line]) -> list[Line]:
    """Where two columns of prose are drawn across, a line of each in turn, put one after the other."""
    result: list[Line] = []
    for crosses, group in groupby(lines, lambda line: any(cell.left < gutter < cell.right for cell in line.cells)):
        stretch = list(group)
        left = [_part(line, gutter, is_left=True) for line in stretch if line.left < gutter]
        right = [_part(line, gutter, is_left=False) for line in stretch if line.right > gutter]
        if not crosses and _alternates(stretch, gutter, min(len(left), len(right))) and _are_prose(left, right):
            stretch = left + right
        result += stretch
    return result


def _part(line: Line, gutter: float, *, is_left: bool) -> Line:
    return replace(line, cells=tuple(cell for cell in line.cells if (cell.left < gutter) == is_left))


def _alternates(lines: list[Line], gutter: float, shorter_side: int) -> bool:
    sides = [cell.left < gutter for line in lines for cell in line.cells]
    return shorter_side > 1 and sum(one != two for one, two in pairwise(sides)) >= 1.2 * shorter_side


def _are_prose(left: list[Line], right: list[Line]) -> bool:
    """A table's cells are short, or begin with a capital or a figure."""
    widths = []
    for cells in ([line.cells[-1] for line in left], [line.cells[0] for line in right]):
        running_on = sum(cell.text[0].isalpha() and not cell.text[0].isupper() for cell in cells[1:])
        long_lines = [cell for cell in cells if cell.right - cell.left > 7 * left[0].size]
        if len(long_lines) < 0.6 * len(cells) or running_on < 0.25 * (len(cells) - 1):
            return False
        widths.append(mean(cell.right - cell.left for cell in cells))
    return min(widths) > 0.35 * max(widths)


def _is_below(line: Line, above: Line) -> bool:
    overlaps = line.left < above.right + 2 * line.size and line.right > above.left
    return overlaps and 0 < above.y - line.y < 3.2 * max(line.size, above.size)


def _ordered(blocks: list[Block]) -> list[Block]:
    """A block waits for those above it and those beside it where reading begins."""
    mirror = -1 if is_right_to_left("".join(block[0].text for block in blocks)) else 1
    boxes = []
    for block in blocks:
        edges = [mirror * edge for line in block for edge in (line.left, line.right)]
        boxes.append(_Box(min(edges), max(edges), block[0].y + block[0].size, block[-1].y))
    ordered: list[Block] = []
    waiting = dict(enumerate(boxes))

    def take(at: int) -> None:
        if box := waiting.pop(at, None):
            for earlier in [other for other in waiting if _precedes(boxes[other], box)]:
                take(earlier)
            ordered.append(blocks[at])

    for at in range(len(blocks)):
        take(at)
    return ordered


def _precedes(one: _Box, two: _Box) -> bool:
    shared_width = min(one.right, two.right) - max(one.left, two.left)
    if shared_width > 0.3 * min(one.right - one.left, two.right - two.left):
        return one.bottom >= two.top
    return one.right <= two.left and min(one.top, two.top) > max(one.bottom, two.bottom)
