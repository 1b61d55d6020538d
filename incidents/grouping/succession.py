"""Which id each incident has after regrouping, and where the other old ids lead."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from ...schemas.value import digest

Move = tuple[str, str]
"""An event's incident before and after."""


@dataclass(frozen=True, slots=True)
class Succession:
    ids: dict[str, str]
    """The id that each new incident takes."""
    retired: dict[str, str]
    """For each old id that no incident keeps, the id that it leads to."""
    split: int
    """Old incidents whose reports went more than one way."""


def succeed(
    documents: Iterable[list[Move]], new_ids: Iterable[str], in_use: Collection[str], kept: Collection[str] = ()
) -> Succession:
    """An old id follows its earliest report. Where several arrive at one incident, that of the most sources stays.

    `documents` come earliest first. `in_use` is every id that the store has given out. The new incidents
    in `kept` have the ids that a reviewer's decisions know them by, and keep those.
    """
    heirs = {incident_id: incident_id for incident_id in kept}
    sources: Counter[str] = Counter()
    split: set[str] = set()
    for moves in documents:
        for (old, new), _ in Counter(moves).most_common():
            if heirs.setdefault(old, new) != new:
                split.add(old)
        sources.update({old for old, _ in moves})
    ids: dict[str, str] = {}
    retired: dict[str, str] = {}
    for old in sorted(heirs, key=lambda old: (old not in kept, -sources[old])):
        if ids.setdefault(heirs[old], old) != old:
            retired[old] = ids[heirs[old]]
    for new in new_ids:
        fresh = new
        while fresh in in_use:
            fresh = digest(fresh)
        ids.setdefault(new, fresh)
    return Succession(ids, retired, len(split))
