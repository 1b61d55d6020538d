"""How much each piece of evidence counts, as log odds."""

import math
from collections.abc import Mapping

PROPOSED = {"": -8.0, "cue": 1.0, "cues": 6.0, "topic": 2.0, "past": 0.7, "modifier": -1.0, "doer": -2.0}
SCORED = PROPOSED | {"yes": 0.6}


def probability(weights: Mapping[str, float], features: Mapping[str, float]) -> float:
    odds = weights[""] + sum(weight * features[name] for name, weight in weights.items() if name)
    return 1 / (1 + math.exp(-odds))
