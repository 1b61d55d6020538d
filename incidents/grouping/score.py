"""The chance that two reports are of one happening: a logistic regression on their features.

Each feature has a weight for one-sentence reports and one for whole articles, and a pair in between gets a blend.
`python -m eventwire.training.grouping` makes `weights.json` again.
"""

import json
import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

from ...schemas.incident import Match
from .features import features, fullness
from .traits import Traits
from .vetoes import veto

Weights = Mapping[str, Sequence[float]]

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
BIAS = "to begin with"

SAME = 0.5
"""The chance at which a report joins an incident."""
JOIN = 0.8
"""That at which two incidents become one."""
NEAR = 0.05
"""That at which an incident is offered as a near miss."""

_REASONS = 5
_TELLING = 0.5
"""The log odds that a reason must be worth."""


@cache
def fitted_weights() -> Weights:
    weights: Weights = json.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))
    return weights


def compare(ours: Traits, theirs: Traits, weights: Weights | None = None) -> Match:
    if reason := veto(ours, theirs):
        return Match(chance=0, against=[reason])
    weights, full = weights or fitted_weights(), fullness(ours, theirs)
    parts: dict[str, float] = defaultdict(float)
    for name, value in {BIAS: 1.0, **features(ours, theirs)}.items():
        if value:
            brief, whole = weights.get(name, (0, 0))
            parts[name.partition(",")[0]] += value * (brief + full * (whole - brief))
    chance = 1 / (1 + math.exp(-sum(parts.values())))
    del parts[BIAS]
    ranked = sorted(parts, key=lambda reason: -abs(parts[reason]))
    return Match(
        chance=round(chance, 3),
        reasons=[reason for reason in ranked if parts[reason] > _TELLING][:_REASONS],
        against=[reason for reason in ranked if parts[reason] < -_TELLING][:_REASONS],
    )
