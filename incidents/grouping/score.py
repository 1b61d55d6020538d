"""The chance that two reports are of one happening: a logistic regression on their features.

A feature has eight weights, one for each setting:

    dated:    of a place or product (one sentence, whole article), of a party (one sentence, whole article)
    undated:  the same four

A pair that is between one sentence and a whole article gets a blend.
`python -m eventwire.training.grouping` makes `weights.json` again.
"""

import json
import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

from ...schemas.incident import Match
from ...text.wording import SIZES
from .features import features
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


def setting(ours: Traits, theirs: Traits) -> tuple[int, float]:
    """The first of the two columns of weights that apply, and the share of the second: 0 for one sentence."""
    terms = min(len(ours.wording["words"]), len(theirs.wording["words"]))
    is_undated = not (ours.summary.dated and theirs.summary.dated)
    return 4 * is_undated + 2 * ours.is_of_a_party, min(1.0, max(0.0, (terms - 12) / (SIZES["words"] - 12)))


def compare(ours: Traits, theirs: Traits, weights: Weights | None = None) -> Match:
    if reason := veto(ours, theirs):
        return Match(chance=0, against=[reason])
    weights, (column, full) = weights or fitted_weights(), setting(ours, theirs)
    parts: dict[str, float] = defaultdict(float)
    for name, value in {BIAS: 1.0, **features(ours, theirs)}.items():
        if value and name in weights:
            brief, whole = weights[name][column : column + 2]
            parts[name.partition(",")[0]] += value * (brief + full * (whole - brief))
    chance = 1 / (1 + math.exp(-sum(parts.values())))
    del parts[BIAS]
    ranked = sorted(parts, key=lambda reason: -abs(parts[reason]))
    return Match(
        chance=round(chance, 3),
        reasons=[reason for reason in ranked if parts[reason] > _TELLING][:_REASONS],
        against=[reason for reason in ranked if parts[reason] < -_TELLING][:_REASONS],
    )
