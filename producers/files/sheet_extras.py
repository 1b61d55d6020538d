"""A worksheet's links and merged cells. They follow its rows in the file, so openpyxl's streaming omits them."""

import re
import zipfile
from dataclasses import dataclass, field
from typing import NamedTuple

from lxml import etree
from openpyxl.packaging.relationship import get_dependents, get_rels_path
from openpyxl.utils.cell import range_boundaries

from . import limits
from .limits import Unreadable

_LINK_FORMULA = re.compile(r'HYPERLINK\(\s*"((?:[^"]|"")++)"\s*[,;)]', re.IGNORECASE)
_RELATION = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"


class Area(NamedTuple):
    """Columns and rows count from 1, and the last of each is included."""

    left: int
    top: int
    right: int
    bottom: int


@dataclass
class Extras:
    links: dict[tuple[int, int], str] = field(default_factory=dict)
    """By row and column."""
    merges: dict[int, list[Area]] = field(default_factory=dict)
    """By top row."""


def extras_of(archive: zipfile.ZipFile, path: str) -> Extras:
    targets = {}
    if (relations := get_rels_path(path)) in archive.NameToInfo:
        targets = {relation.id: relation.Target for relation in get_dependents(archive, relations)}
    extras, count = Extras(), 0
    with archive.open(path) as sheet:
        tags = ("{*}row", "{*}f", "{*}hyperlink", "{*}mergeCell")
        for _, element in etree.iterparse(sheet, tag=tags, resolve_entities=False, huge_tree=True):
            kind = etree.QName(element).localname
            if kind == "f":
                if (formula := _LINK_FORMULA.match(element.text or "")) and (cell := element.getparent().get("r")):
                    _add_link(extras, cell, formula[1].replace('""', '"'))
                continue
            if kind == "hyperlink" and (target := targets.get(element.get(_RELATION))):
                # Excel keeps an address's fragment apart from it.
                fragment = element.get("location")
                _add_link(extras, element.get("ref"), f"{target}#{fragment}" if fragment else target)
            elif kind == "mergeCell" and (area := _area(element.get("ref"))):
                extras.merges.setdefault(area.top, []).append(area)
                count += 1
            if count + len(extras.links) > limits.SHEET_EXTRAS:
                raise Unreadable(f"a sheet has more than {limits.SHEET_EXTRAS:,} links and merged cells; split it")
            element.clear()
            while element.getprevious() is not None:
                del element.getparent()[0]
    return extras


def _add_link(extras: Extras, cells: str | None, target: str) -> None:
    if (area := _area(cells)) and target.lower().startswith(("http://", "https://")):
        extras.links[area.top, area.left] = target


def _area(cells: str | None) -> Area | None:
    try:
        edges = range_boundaries(cells or "")
    except ValueError:
        return None
    return None if None in edges else Area(*edges)
