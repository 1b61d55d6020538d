"""The event that an article's lead is plainly about, though no one word of the article is a likely trigger."""

import math
from collections.abc import Sequence

from .triggers import CLEARLY_FITS, Candidate

_NEAR_MISS = 0.1
TOGETHER = 0.2
"""The chance that the near misses of one type must add up to."""


def untold_subjects(candidates: Sequence[Candidate], likely: Sequence[Candidate], lead_end: int) -> list[Candidate]:
    """For each type that fits the lead and has no trigger, its best word that no other event has taken."""
    winners = {candidate.word: candidate for candidate in sorted(likely, key=lambda candidate: candidate.confidence)}
    told = {candidate.pairing.event_type.name for candidate in winners.values()}
    near_misses: dict[str, list[Candidate]] = {}
    for candidate in candidates:
        name = candidate.pairing.event_type.name
        if name not in told and candidate.features["named"] > CLEARLY_FITS and candidate.confidence >= _NEAR_MISS:
            near_misses.setdefault(name, []).append(candidate)
    subjects = []
    for near in near_misses.values():
        free = [candidate for candidate in near if candidate.word.end <= lead_end and candidate.word not in winners]
        if free and 1 - math.prod(1 - candidate.confidence for candidate in near) >= TOGETHER:
            subjects.append(max(free, key=lambda candidate: candidate.confidence))
    return subjects
